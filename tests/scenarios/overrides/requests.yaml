# An override changes what one member's pods ask for, and a change of the policy reaches them.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: requests}
spec:
  steps:
  - expect: {binding: default/web-deployment, state: Scheduled, clusters: {east: 2, west: 2}}
  - expect: {pod: default/web-1, cluster: west, state: Pending, message: Insufficient cpu}
  - expect: {summary: {pods: {Running: 3, Pending: 1}}}
  - {at: 1m, delete: overridepolicy/default/larger}
  - {at: 5m, expect: {binding: default/web-deployment, state: Running}}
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
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: larger}
spec:
  overrideRules:
  - targetCluster: {clusterNames: [west]}
    overriders:
      plaintext:
      - {operator: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 5}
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
