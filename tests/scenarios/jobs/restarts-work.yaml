# A Job's drained pod is replaced, and the replacement starts its work from zero.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: restarts-work}
spec:
  steps:
  - {at: 5m, drain: node/main-0}
  - {at: 5m10s, expect: {pod: default/batch-1, state: Running, node: main-1}}
  - {at: 15m9s, expect: {binding: default/batch-job, state: Running}}
  - {at: 15m10s, expect: {binding: default/batch-job, state: Finished}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 2
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, annotations: {berth.sim/run-for: 10m}}
spec:
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
