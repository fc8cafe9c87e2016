# A member's NoExecute taint counts from its timeAdded: 100 s of the 300 had passed by the start.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: dated-cluster-taint}
spec:
  startsAt: "2025-03-01T12:01:40Z"
  steps:
  - {at: 199s, expect: {binding: default/web-deployment, clusters: {east: 1}}}
  - {at: 200s, expect: {binding: default/web-deployment, clusters: {west: 1}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
spec: {taints: [{key: outage, effect: NoExecute, timeAdded: "2025-03-01T12:00:00Z"}]}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west}
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterTaintPolicy
metadata: {name: down}
spec:
  addOnConditions: [{conditionType: Ready, operator: In, statusValues: ["False"]}]
  taints: [{key: down, effect: NoExecute}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    clusterAffinities:
    - {affinityName: first, clusterNames: [east]}
    - {affinityName: second, clusterNames: [west]}
    clusterTolerations: [{key: outage, operator: Exists, effect: NoExecute, tolerationSeconds: 300}]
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
