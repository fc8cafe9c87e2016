# Allocatable follows capacity. Pods stay when cpu shrinks, waiting ones start when it grows, and
# when storage shrinks below what is used, the lowest priority goes.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: capacity-change}
spec:
  steps:
  - {at: 1m, patch: {target: node/main-0, merge: {status: {capacity: {cpu: 2}}}}}
  - expect: {summary: {pods: {Running: 2, Pending: 1}}}
  - {at: 2m, patch: {target: node/main-0, merge: {status: {capacity: {cpu: 5}}}}}
  - expect: {pod: default/waiting, state: Pending}
  - {at: 3m, patch: {target: node/main-0, merge: {status: {capacity: {cpu: 6}}}}}
  - expect: {pod: default/waiting, state: Running}
  - {at: 4m, patch: {target: node/main-0, merge: {status: {capacity: {ephemeral-storage: 50Gi}}}}}
  - {at: 4m10s, expect: {pod: default/low, state: Failed}}
  - expect: {pod: default/high, state: Running}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi, ephemeral-storage: 100Gi}}}
  kubelet: {kubeReserved: {cpu: 1}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 100
---
apiVersion: v1
kind: Pod
metadata: {name: high, annotations: {berth.sim/storage-used: 40Gi}}
spec:
  priorityClassName: high
  containers: [{name: main, image: app, resources: {requests: {cpu: 2, ephemeral-storage: 40Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: low, annotations: {berth.sim/storage-used: 20Gi}}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 1, ephemeral-storage: 20Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: waiting}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
