# North has more room, and only south has a member that can take all of web.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: north-a}
spec: {region: north}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: north-a}
spec: {cluster: north-a, count: 1, template: {status: {capacity: {cpu: 4, memory: 64Gi}}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: north-b}
spec: {region: north}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: north-b}
spec: {cluster: north-b, count: 1, template: {status: {capacity: {cpu: 4, memory: 64Gi}}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: south-a}
spec: {region: south}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: south-a}
spec: {cluster: south-a, count: 1, template: {status: {capacity: {cpu: 5, memory: 64Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: one-member}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
    spreadConstraints:
    - {spreadByField: region, minGroups: 1, maxGroups: 1}
    - {spreadByField: cluster, minGroups: 1, maxGroups: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 5
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
