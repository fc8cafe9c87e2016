# Room that a lower priority is leaving is reserved, though nobody is left to evict.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: takes-over-exits}
spec:
  include: [../parts/admission.yaml]
  bindingPreemption: true
  preemptionTiming: Eager
  steps:
  - {at: 10s, expect: {binding: default/etl-job, evictions: 1}}
  - {at: 15s, check: {binding: default/first-job, name: provision, state: Rejected}}
  - expect: {binding: default/second-job, state: Admitting, victims: []}
  - {at: 40s, expect: {binding: default/second-job, state: Running, startedAt: 40}}
  - expect: {summary: {preemption: {victims: 1}}}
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
  name: first
  annotations: {berth.sim/arrive-at: 10s, berth.sim/admission-checks: provision}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: second
  annotations: {berth.sim/arrive-at: 12s}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: mid
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
