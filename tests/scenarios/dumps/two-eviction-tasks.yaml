# A copy lingers in a member if any of the eviction tasks for that member is graceful.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: two-eviction-tasks}
spec:
  steps:
  - {at: 1m, expect: {pod: default/old, state: Running}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, template: {status: {capacity: {cpu: 2, memory: 64Gi}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west}
spec: {cluster: west, template: {status: {capacity: {cpu: 2, memory: 64Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: all}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: ReplicaSet}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
    clusterAffinity: {clusterNames: [west]}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web, uid: u}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: web-replicaset}
spec:
  resource: {apiVersion: apps/v1, kind: ReplicaSet, name: web, namespace: default}
  replicas: 3
  clusters: [{name: west, replicas: 3}]
  gracefulEvictionTasks:
  - {fromCluster: east, reason: TaintUntolerated, producer: TaintManager, purgeMode: Directly}
  - {fromCluster: east, reason: TaintUntolerated, producer: TaintManager, gracePeriodSeconds: 600}
---
apiVersion: v1
kind: Pod
metadata:
  name: old
  labels: {app: web, berth.sim/cluster: east}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: u, controller: true}]
spec:
  nodeName: east-0
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
status: {phase: Running}
