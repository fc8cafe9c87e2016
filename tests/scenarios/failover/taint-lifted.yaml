# A taint that is lifted within the toleration's seconds evicts nothing, and NoSchedule never does.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: taint-lifted}
spec:
  failoverAfter: 5m
  steps:
  - at: 1m
    patch: {target: cluster/east, merge: {spec: {taints: [{key: repair, effect: NoExecute}]}}}
  - at: 2m
    patch: {target: cluster/east, merge: {spec: {taints: [{key: full, effect: NoSchedule}]}}}
  - {at: 1h, expect: {binding: default/web-deployment, state: Running, clusters: {east: 1, west: 1}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, count: 1, template: {status: {capacity: {cpu: 8, memory: 32Gi}}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west}
spec: {cluster: west, count: 1, template: {status: {capacity: {cpu: 8, memory: 32Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    clusterTolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 120}]
    replicaScheduling: {replicaSchedulingType: Divided}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
