# A pod that names its node skips the scheduler, so the node itself judges it: an ordinary pod that
# does not fit fails, while a critical one has room made for it.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: node-agent}
spec:
  steps:
  - at: 1m
    expect: {pod: default/latecomer, state: Failed, message: OutOfcpu}
  # The burstable pod is enough, so the guaranteed one is spared.
  - at: 2m
    expect: {pod: default/cache, state: Terminating}
  - at: 2m30s
    expect: {pod: default/network-agent, state: Running}
  - expect: {pod: default/cache, state: Failed}
  - expect: {pod: default/database, state: Running}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: database}
spec:
  containers: [{name: main, image: app, resources: {limits: {cpu: 2, memory: 4Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: cache}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: latecomer, annotations: {berth.sim/arrive-at: 1m}}
spec:
  nodeName: main-0
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: network-agent, annotations: {berth.sim/arrive-at: 2m}}
spec:
  nodeName: main-0
  priorityClassName: system-node-critical
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
