# A critical pod takes from guaranteed pods only what the others cannot free, and evicts nobody if
# it would still not fit.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: critical-by-class}
spec:
  steps:
  - {at: 1m, expect: {pod: default/too-big, state: Failed, message: OutOfcpu}}
  - expect: {summary: {pods: {Running: 5, Terminating: 0}}}
  - {at: 2m30s, expect: {pod: default/vital, state: Running}}
  - expect: {pod: default/small-guaranteed, state: Failed}
  - expect: {pod: default/burstable, state: Failed}
  - expect: {pod: default/big-guaranteed, state: Running}
  - expect: {pod: default/best-effort, state: Running}
  - expect: {pod: default/equal, state: Running}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template: {status: {capacity: {cpu: 11, memory: 16Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: equal}
spec:
  priorityClassName: system-node-critical
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: big-guaranteed}
spec:
  containers: [{name: main, image: app, resources: {limits: {cpu: 5, memory: 2Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: small-guaranteed}
spec:
  containers: [{name: main, image: app, resources: {limits: {cpu: 2, memory: 1Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: burstable}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: best-effort}
spec:
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: too-big, annotations: {berth.sim/arrive-at: 1m}}
spec:
  nodeName: main-0
  priorityClassName: system-node-critical
  containers: [{name: main, image: app, resources: {requests: {cpu: 11}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: vital, annotations: {berth.sim/arrive-at: 2m}}
spec:
  nodeName: main-0
  priorityClassName: system-node-critical
  containers: [{name: main, image: app, resources: {requests: {cpu: 5}}}]
