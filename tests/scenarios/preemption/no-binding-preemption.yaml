# With bindingPreemption off, a binding that lacks room waits, whatever its priority.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: no-binding-preemption}
spec:
  include: [../parts/admission.yaml]
  bindingPreemption: false
  steps:
  - {at: 2m, expect: {binding: default/train-job, state: Pending, attempt: 0, victims: []}}
  - expect: {binding: default/cheap-job, state: Running}
  - finish: default/cheap-job
  - expect: {binding: default/train-job, state: Admitting, victims: []}
  - expect: {summary: {preemption: {victims: 0, podVictims: 0}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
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
  name: train
  annotations: {berth.sim/arrive-at: 1m, berth.sim/admission-checks: provision}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
