# A gang's time runs from when its last pod is ready, and begins again when it loses one. A Job with
# more completions than pods runs them round after round.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: work-and-rounds}
spec:
  steps:
  - {at: 100s, delete: pod/rounds-0}
  - {at: 409s, expect: {summary: {pods: {Running: 4}}}}
  - {at: 410s, expect: {summary: {pods: {Running: 3}}}}
  - {at: 430s, expect: {binding: default/slow-job, state: Finished, finishedAt: 430}}
  - {at: 710s, expect: {binding: default/rounds-job, state: Finished, finishedAt: 710}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: slow
  annotations: {berth.sim/gang: true, berth.sim/run-for: 400s, berth.sim/ready-after: 30s}
spec:
  parallelism: 2
  completions: 2
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: rounds
  annotations: {berth.sim/gang: true, berth.sim/run-for: 300s}
spec:
  parallelism: 2
  completions: 3
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
