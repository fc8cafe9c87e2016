# The room that a critical pod clears is its own: neither its victim's replacement nor a second
# critical pod takes it, and nobody is evicted twice over. A node admits one pod at a time.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: critical-keeps-room}
spec:
  steps:
  - {at: 1m, expect: {summary: {pods: {Terminating: 1, Running: 3}}}}
  - {at: 90s, expect: {pod: default/vital-0, state: Running}}
  - expect: {pod: default/vital-1, state: Pending, message: evicted for it}
  - {at: 2m, expect: {pod: default/vital-1, state: Running}}
  - expect: {summary: {pods: {Running: 4, Pending: 2, Terminating: 0}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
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
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: vital, annotations: {berth.sim/arrive-at: 1m, berth.sim/copies: 2}}
spec:
  nodeName: main-0
  priorityClassName: system-node-critical
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
