# A pod that is pinned into reserved room gets it, and the plan moves to another node.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: pinned-into-plan}
spec:
  include: [../parts/admission.yaml]
  steps:
  - {at: 1m, expect: {pod: default/pinned, state: Running, node: main-0}}
  - expect: {binding: default/train-job, state: Admitting, attempt: 1}
  - {at: 2m, check: {binding: default/train-job, name: provision, state: Ready}}
  - expect: {pod: default/train-0, state: Running, node: main-1}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 2
  template:
    status: {capacity: {cpu: 8, memory: 64Gi}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  annotations: {berth.sim/admission-checks: provision}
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
  name: pinned
  annotations: {berth.sim/arrive-at: 1m}
spec:
  nodeName: main-0
  containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
