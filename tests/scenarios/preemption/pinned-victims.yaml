# A pinned victim that exits at once does not come straight back into its preemptor's room, whether
# a member or the queue has preempted it.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: pinned-victims}
spec:
  include: [../parts/two-nodes.yaml]
  until: 5m
  controllers: [{check: budget}]
  steps:
  - {at: 1m, expect: {pod: default/by-member, state: Running}}
  - {at: 2m, expect: {pod: default/by-queue, state: Running}}
  - {at: 5m, expect: {summary: {pods: {Running: 2}, preemption: {podVictims: 1, victims: 1}}}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 100
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: left}
spec:
  selector: {matchLabels: {app: left}}
  template:
    metadata: {labels: {app: left}}
    spec:
      nodeName: main-0
      terminationGracePeriodSeconds: 0
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: right}
spec:
  selector: {matchLabels: {app: right}}
  template:
    metadata: {labels: {app: right}}
    spec:
      nodeName: main-1
      terminationGracePeriodSeconds: 0
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: by-member, annotations: {berth.sim/arrive-at: 1m}}
spec:
  priorityClassName: high
  containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: by-queue, annotations: {berth.sim/arrive-at: 2m, berth.sim/admission-checks: budget}}
spec:
  priorityClassName: high
  containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
