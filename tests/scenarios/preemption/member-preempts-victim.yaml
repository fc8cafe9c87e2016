# A planned victim's pod is the member's to preempt where no room is reserved.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: member-preempts-victim}
spec:
  include: [../parts/admission.yaml]
  steps:
  - {at: 10s, expect: {binding: default/train-job, victims: [default/etl-job]}}
  - {at: 50s, expect: {pod: default/probe, state: Running, node: main-1}}
  - expect: {binding: default/train-job, state: Admitting, attempt: 1}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 2, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: etl
spec:
  parallelism: 2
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
  annotations: {berth.sim/arrive-at: 10s, berth.sim/admission-checks: provision}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: probe
  annotations: {berth.sim/arrive-at: 20s}
spec:
  restartPolicy: Never
  priorityClassName: mid
  containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
