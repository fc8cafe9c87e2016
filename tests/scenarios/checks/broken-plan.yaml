# A plan whose node is tainted or lost is redone at once, and evicts nobody before its time.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: broken-plan}
spec:
  include: [../parts/admission.yaml]
  steps:
  - {at: 1m, expect: {binding: default/train-job, state: Admitting, victims: []}}
  - {at: 2m, patch: {target: node/main-2, merge: {spec: {taints: [{key: bad, effect: NoSchedule}]}}}}
  - expect: {binding: default/train-job, state: Admitting, attempt: 1, victims: [default/cheap-job]}
  - expect: {binding: default/cheap-job, state: Running}
  - {at: 3m, fail: node/main-0, outOfService: true}
  - expect: {binding: default/train-job, state: Admitting, attempt: 1, victims: [default/dear-job]}
  - {at: 4m, patch: {target: node/main-1, merge: {spec: {unschedulable: true}}}}
  - expect: {binding: default/train-job, state: Pending, victims: []}
  - expect: {summary: {preemption: {victims: 0}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 3
  template:
    status: {capacity: {cpu: 8, memory: 64Gi}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: cheap
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: low
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: dear
  annotations: {berth.sim/arrive-at: 10s}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: mid
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  annotations: {berth.sim/arrive-at: 1m, berth.sim/admission-checks: provision}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
