# A member that joins gets nothing of a divided workload until a fresh pass, or a new placement.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: rebalance}
spec:
  steps:
  - {at: 2m, expect: {binding: default/web-deployment, clusters: {east: 3, west: 3}}}
  - {at: 3m, rebalance: default/web-deployment}
  - expect: {binding: default/web-deployment, state: Running, clusters: {east: 2, north: 2, west: 2}}
  - at: 4m
    patch:
      target: propagationpolicy/default/web
      merge: {spec: {placement: {clusterAffinity: {exclude: [east]}}}}
  - expect: {binding: default/web-deployment, state: Running, clusters: {north: 3, west: 3}}
  - {at: 5m, expect: {summary: {pods: {Running: 6, Terminating: 0}}}}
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
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: north, annotations: {berth.sim/arrive-at: 1m}}
status: {resourceSummary: {allocatable: {cpu: 8, pods: 110}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 6
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
