# Replicas spill into the overflow group only when the first is full, and leave it first.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: overflow}
spec:
  steps:
  - expect: {binding: default/web-deployment, clusters: {east: 3}}
  - {at: 1m, patch: {target: deployment/default/web, merge: {spec: {replicas: 6}}}}
  - expect: {binding: default/web-deployment, state: Running, clusters: {east: 4, west: 2}}
  - {at: 2m, patch: {target: deployment/default/web, merge: {spec: {replicas: 9}}}}
  - expect: {binding: default/web-deployment, state: Pending, clusters: {east: 4, west: 2}, message: not enough}
  - {at: 3m, patch: {target: deployment/default/web, merge: {spec: {replicas: 4}}}}
  - expect: {binding: default/web-deployment, state: Running, clusters: {east: 4}}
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
    clusterAffinities:
    - affinityName: own
      clusterNames: [east]
      overflowAffinities: [{affinityName: rented, clusterNames: [west]}]
    replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 2}}}]
