# Nothing is done while a node is down, and both a gang and a lone pod go on from their checkpoints.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: node-comes-back}
spec:
  steps:
  - {at: 250s, fail: node/main-0}
  - {at: 270s, recover: node/main-0}
  - {at: 570s, expect: {binding: default/lone-job, state: Finished, finishedAt: 570}}
  - {at: 570s, expect: {binding: default/train-job, state: Finished, finishedAt: 570}}
  - {at: 770s, expect: {binding: default/unsaved-job, state: Finished, finishedAt: 770}}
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
  name: lone
  annotations: {berth.sim/run-for: 500s, berth.sim/checkpoint-every: 100s}
spec:
  parallelism: 1
  completions: 1
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: unsaved
  annotations: {berth.sim/gang: true, berth.sim/run-for: 500s}
spec:
  parallelism: 2
  completions: 2
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
