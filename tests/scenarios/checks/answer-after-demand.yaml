# PreemptionRequired is no answer: a simulated controller still gives its own.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: answer-after-demand}
spec:
  include: [../parts/admission.yaml]
  controllers: [{check: provision, after: 1m}]
  steps:
  - {at: 20s, check: {binding: default/train-job, name: provision, state: PreemptionRequired}}
  - expect: {binding: default/etl-job, evictions: 1}
  - {at: 70s, expect: {binding: default/train-job, state: Running, startedAt: 70}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: etl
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
  annotations: {berth.sim/arrive-at: 10s, berth.sim/admission-checks: provision}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
