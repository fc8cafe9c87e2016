# Failover moves on to the next group and never back. When that is full, the binding waits for room.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: ordered-groups}
spec:
  failoverAfter: 1m
  steps:
  - expect: {binding: default/web-deployment, clusters: {east: 4}}
  - {at: 1m, fail: cluster/east}
  - {at: 2m, expect: {binding: default/web-deployment, state: Pending}}
  - {at: 5m, delete: deployment/default/filler}
  - {at: 330s, expect: {binding: default/web-deployment, state: Running, clusters: {west: 4}}}
  - {at: 1h, recover: cluster/east}
  - patch: {target: deployment/default/web, merge: {spec: {replicas: 6}}}
  - expect: {binding: default/web-deployment, state: Running, clusters: {west: 6}}
  - {at: 2h, rebalance: default/web-deployment}
  - expect: {binding: default/web-deployment, state: Running, clusters: {east: 6}}
  - {at: 121m, expect: {summary: {pods: {Running: 6, Terminating: 0}}}}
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
    - {affinityName: primary, clusterNames: [east]}
    - {affinityName: backup, clusterNames: [west]}
    replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}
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
metadata: {name: filler, labels: {berth.sim/cluster: west}}
spec:
  replicas: 1
  selector: {matchLabels: {app: filler}}
  template:
    metadata: {labels: {app: filler}}
    spec:
      containers: [{name: main, image: filler, resources: {requests: {cpu: 6}}}]
