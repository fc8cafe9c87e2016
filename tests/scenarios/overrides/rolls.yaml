# A new override rolls the pods only in the members whose pod template it changes.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: rolls}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - at: 1m
    apply:
      apiVersion: policy.karmada.io/v1alpha1
      kind: OverridePolicy
      metadata: {name: local}
      spec:
        overrideRules:
        - overriders: {labelsOverrider: [{operator: add, value: {team: shop}}]}
        - targetCluster: {clusterNames: [west]}
          overriders: {imageOverrider: [{component: Tag, operator: replace, value: canary}]}
  - expect: {pod: default/web-0, cluster: east, state: Running}
  - expect: {pod: default/web-0, cluster: west, state: Terminating}
  - expect: {pod: default/web-1, cluster: west, state: Running}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
