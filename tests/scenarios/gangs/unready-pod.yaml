# A pod that ceases to be ready stops its gang until it is ready again.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: unready-pod}
spec:
  steps:
  - {at: 150s, patch: {target: pod/train-0, merge: {status: {conditions: [{type: Ready, status: "False"}]}}}}
  - {at: 200s, patch: {target: pod/train-0, merge: {status: {conditions: [{type: Ready, status: "True"}]}}}}
  - {at: 600s, expect: {binding: default/train-job, state: Finished, finishedAt: 600}}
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
