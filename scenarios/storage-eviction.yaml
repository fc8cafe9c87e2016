# The scheduler goes by what pods request of local storage; the node goes by what they use. Of its
# 100Gi, 80Gi are allocatable. A pod over its own limit is evicted on any node, and when the node
# runs out, the pod furthest over its request goes.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: storage-eviction}
spec:
  steps:
  - at: 10s
    expect: {pod: default/capped, state: Failed, message: exceeds the total limit}
  - expect: {pod: default/greedy, state: Running}
  - at: 1m10s
    expect: {pod: default/greedy, state: Failed, message: low on resource}
  - expect: {pod: default/honest, state: Running}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi, ephemeral-storage: 100Gi}}}
  kubelet:
    kubeReserved: {ephemeral-storage: 10Gi}
    evictionHard: {nodefs.available: 10%}
---
apiVersion: v1
kind: Pod
metadata: {name: capped, annotations: {berth.sim/storage-used: 2Gi}}
spec:
  containers: [{name: main, image: app, resources: {limits: {ephemeral-storage: 1Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: greedy, annotations: {berth.sim/storage-used: 50Gi}}
spec:
  containers: [{name: main, image: app, resources: {requests: {ephemeral-storage: 5Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: honest, annotations: {berth.sim/storage-used: 40Gi, berth.sim/arrive-at: 1m}}
spec:
  containers: [{name: main, image: app, resources: {requests: {ephemeral-storage: 40Gi}}}]
