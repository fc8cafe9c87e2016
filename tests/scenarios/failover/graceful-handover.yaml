# The evicted copy goes the moment that its successor runs.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: graceful-handover}
spec:
  failoverAfter: 5m
  steps:
  - at: 1m
    patch: {target: cluster/east, merge: {spec: {taints: [{key: repair, effect: NoExecute}]}}}
  - {at: 3m, expect: {pod: default/web-0, cluster: east, state: Running}}
  - patch: {target: node/west-0, merge: {status: {capacity: {cpu: 16}}}}
  - expect: {binding: default/web-deployment, state: Running, clusters: {west: 2}}
  - expect: {pod: default/web-0, cluster: east, state: Terminating}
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
      containers: [{name: main, image: web, resources: {requests: {cpu: 6}}}]
