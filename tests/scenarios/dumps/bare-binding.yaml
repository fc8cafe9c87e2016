# ResourceBindings with no workload: one is being evicted, one belongs to another scheduler, and one
# is rescheduled by a timestamp.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: bare-binding}
spec:
  steps:
  - expect: {binding: default/moving-deployment, state: Running, clusters: {west: 3}}
  - expect: {binding: default/foreign-deployment, clusters: {east: 1}}
  - at: 1h
    patch:
      target: resourcebinding/default/moving-deployment
      merge: {spec: {gracefulEvictionTasks: null, rescheduleTriggeredAt: "2026-03-01T11:00:00Z"}}
  - expect: {binding: default/moving-deployment, state: Running, clusters: {east: 1, west: 2}}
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
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: moving-deployment}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: default, name: moving}
  replicas: 3
  replicaRequirements: {resourceRequest: {cpu: 1}}
  clusters: [{name: west, replicas: 1}]
  gracefulEvictionTasks: [{fromCluster: east, replicas: 2, suppressDeletion: true}]
  placement:
    replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}
status: {lastScheduledTime: "2026-03-01T10:00:00Z"}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: foreign-deployment}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: default, name: foreign}
  replicas: 1
  replicaRequirements: {resourceRequest: {cpu: 1}}
  clusters: [{name: east, replicas: 1}]
  schedulerName: another
  placement: {}
