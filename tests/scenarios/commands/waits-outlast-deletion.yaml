# The summary keeps the wait of a binding that is gone.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: waits-outlast-deletion}
spec:
  include: [../parts/admission.yaml]
  steps:
  - {at: 100s, expect: {summary: {wait: {p50: 0, max: 100}}}}
  - {at: 200s, delete: job/second}
  - delete: job/first
  - expect: {summary: {bindings: {Running: 0}, wait: {p50: 0, p95: 100, max: 100}}}
  - {at: 300s, expect: {summary: {wait: {p50: 0, p95: 100, max: 100}}}}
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
  annotations: {berth.sim/run-for: 100s}
spec:
  template:
    spec:
      restartPolicy: Never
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
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
