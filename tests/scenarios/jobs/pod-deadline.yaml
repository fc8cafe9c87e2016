# A pod's own deadline fails it, and counts toward its Job's limit.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: pod-deadline}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 70s, expect: {pod: default/batch-1, state: Running}}
  - {at: 5m, expect: {binding: default/batch-job, state: Failed, message: BackoffLimitExceeded, finishedAt: 130}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, annotations: {berth.sim/run-for: 2m}}
spec:
  backoffLimit: 1
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      activeDeadlineSeconds: 60
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
