# A copy that is evicted gracefully still replaces its pods.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: old-copy-replaces-pods}
spec:
  failoverAfter: 5m
  steps:
  - {at: 60, patch: {target: cluster/east, merge: {spec: {taints: [{key: k, effect: NoExecute}]}}}}
  - {at: 100, delete: pod/web-3}
  - {at: 140, expect: {summary: {pods: {Running: 6}}}}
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
status: {capacity: {cpu: 4, memory: 64Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: w0, labels: {berth.sim/cluster: west}}
status: {capacity: {cpu: 2, memory: 64Gi, pods: 110}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: p}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}
  selector: {matchLabels: {app: web}}
  replicas: 6
