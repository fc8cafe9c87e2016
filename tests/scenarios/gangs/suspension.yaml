# A suspended Job keeps its checkpoints.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: suspension}
spec:
  steps:
  - {at: 250s, patch: {target: job/train, merge: {spec: {suspend: true}}}}
  - {at: 250s, patch: {target: job/indexed, merge: {spec: {suspend: true}}}}
  - {at: 1000s, patch: {target: job/train, merge: {spec: {suspend: false}}}}
  - {at: 1000s, patch: {target: job/indexed, merge: {spec: {suspend: false}}}}
  - {at: 1300s, expect: {binding: default/train-job, state: Finished, finishedAt: 1300}}
  - {at: 1300s, expect: {binding: default/indexed-job, state: Finished, finishedAt: 1300}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  annotations: {berth.sim/gang: true, berth.sim/run-for: 500s, berth.sim/checkpoint-every: 100s}
spec:
  parallelism: 2
  completions: 2
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: indexed
  annotations: {berth.sim/run-for: 500s, berth.sim/checkpoint-every: 100s}
spec:
  parallelism: 2
  completions: 2
  completionMode: Indexed
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
