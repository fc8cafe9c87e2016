labels: {app: web, example.com/tier: "1"}
selector:
  matchLabels: {app: web}
  matchExpressions:
  - {key: example.com/tier, operator: NotIn, values: ["2", "3"]}
  - {key: old, operator: DoesNotExist}
nodeAffinity:
  requiredDuringSchedulingIgnoredDuringExecution:
    nodeSelectorTerms:
    - matchExpressions: [{key: cores, operator: Gt, values: ["4"]}]
      matchFields: [{key: metadata.name, operator: In, values: [n1]}]
  preferredDuringSchedulingIgnoredDuringExecution:
  - {weight: 5, preference: {matchExpressions: [{key: gpu, operator: Exists}]}}
