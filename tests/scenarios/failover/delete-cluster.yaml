# Deleting a member moves its replicas at once, and the last one leaves the binding Pending.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: delete-cluster}
spec:
  steps:
  - {at: 1m, delete: cluster/east}
  - expect: {binding: default/web-deployment, state: Running, clusters: {west: 4}}
  - expect: {binding: default/edge-deployment, state: Running, clusters: {west: 1}}
  - {at: 2m, expect: {summary: {pods: {Running: 5, Terminating: 0, Pending: 0}}}}
  - {at: 3m, delete: cluster/west}
  - expect: {binding: default/web-deployment, state: Pending, clusters: {}, message: no cluster exists}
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
    replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: edge}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: edge}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: edge}
spec:
  replicas: 1
  selector: {matchLabels: {app: edge}}
  template:
    metadata: {labels: {app: edge}}
    spec:
      containers: [{name: main, image: edge, resources: {requests: {cpu: 1}}}]
