# Evictions in east do not delay a replacement in west.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: back-off-stays-in-member}
spec:
  steps:
  - {at: 5, patch: {target: node/e0, merge: {status: {capacity: {ephemeral-storage: 1Gi}}}}}
  - {at: 900, delete: pod/web-0, cluster: west}
  - {expect: {pod: default/web-1, state: Running}, cluster: west}
  until: 20m
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west}
---
apiVersion: v1
kind: Node
metadata: {name: e0, labels: {berth.sim/cluster: east}}
status: {capacity: {cpu: 8, memory: 64Gi, pods: 110, ephemeral-storage: 100Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: w0, labels: {berth.sim/cluster: west}}
status: {capacity: {cpu: 8, memory: 64Gi, pods: 110, ephemeral-storage: 100Gi}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: p}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/storage-used: 8Gi}}
spec:
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}
  selector: {matchLabels: {app: web}}
  replicas: 2
