# An evicted copy runs on until its successors run, or for ten minutes; with Directly it goes at once.
# West has room for one replica of each, so the second of each stays Pending there.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: graceful-eviction}
spec:
  failoverAfter: 5m
  steps:
  - expect: {summary: {pods: {Running: 4}}}
  - at: 1m
    patch: {target: cluster/east, merge: {spec: {taints: [{key: repair, effect: NoExecute}]}}}
  - expect: {binding: default/graceful-deployment, state: Scheduled, clusters: {west: 2}}
  - expect: {pod: default/graceful-0, cluster: east, state: Running}
  - expect: {pod: default/direct-0, cluster: east, state: Terminating}
  - {at: 659s, expect: {summary: {pods: {Running: 3, Pending: 2, Terminating: 0}}}}
  - {at: 660s, expect: {pod: default/graceful-0, cluster: east, state: Terminating}}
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
metadata: {name: graceful}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: graceful}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: direct}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: direct}]
  failover: {cluster: {purgeMode: Directly}}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: graceful}
spec:
  replicas: 2
  selector: {matchLabels: {app: graceful}}
  template:
    metadata: {labels: {app: graceful}}
    spec:
      containers: [{name: main, image: graceful, resources: {requests: {cpu: 4}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: direct}
spec:
  replicas: 2
  selector: {matchLabels: {app: direct}}
  template:
    metadata: {labels: {app: direct}}
    spec:
      containers: [{name: main, image: direct, resources: {requests: {cpu: 4}}}]
