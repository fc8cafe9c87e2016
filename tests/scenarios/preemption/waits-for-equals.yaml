# Whoever could not have evicted a binding just waits for its room.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: waits-for-equals}
spec:
  include: [../parts/admission.yaml]
  steps:
  - {at: 10s, delete: job/first}
  - expect: {binding: default/second-job, state: Pending, attempt: 0}
  - {at: 40s, expect: {binding: default/second-job, state: Running}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: first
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
  name: second
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: mid
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
