# A preemptor waits out its victims' grace periods. Meanwhile the node is kept for it against lesser
# pods, and it evicts nobody else.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: grace}
spec:
  steps:
  - {at: 1m, expect: {pod: default/urgent, state: Pending}}
  - expect: {summary: {pods: {Terminating: 2}, preemption: {podVictims: 2, lostSeconds: 120}}}
  # The quick victim has left room for the filler, which may not have it.
  - {at: 90s, expect: {pod: default/quick, state: Failed}}
  - expect: {pod: default/filler, state: Pending}
  - {at: 179s, expect: {pod: default/urgent, state: Pending}}
  - {at: 3m, expect: {pod: default/urgent, state: Running, node: main-0}}
  - expect: {pod: default/middling, state: Running}
  - expect: {pod: default/polite, state: Pending, message: preemptionPolicy=Never}
  - expect: {summary: {preemption: {podVictims: 2}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 2
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: middle}
value: 10
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 100
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: polite}
value: 50
preemptionPolicy: Never
---
apiVersion: v1
kind: Pod
metadata: {name: middling}
spec:
  nodeName: main-1
  priorityClassName: middle
  containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: quick}
spec:
  terminationGracePeriodSeconds: 10
  containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: slow}
spec:
  terminationGracePeriodSeconds: 120
  containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: urgent, annotations: {berth.sim/arrive-at: 1m}}
spec:
  priorityClassName: high
  containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: filler, annotations: {berth.sim/arrive-at: 80s}}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: polite, annotations: {berth.sim/arrive-at: 80s}}
spec:
  priorityClassName: polite
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
