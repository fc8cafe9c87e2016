# A Job's delay doubles with each failure, and a success ends it.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: back-off}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, delete: pod/batch-0}
  - {at: 69s, expect: {binding: default/batch-job, activePods: 0, message: replaced at 1m10s}}
  - {at: 70s, delete: pod/batch-1}
  - {at: 89s, expect: {binding: default/batch-job, activePods: 0}}
  - {at: 90s, expect: {binding: default/batch-job, activePods: 1}}
  - {at: 200s, delete: pod/batch-3}
  - {at: 210s, expect: {binding: default/batch-job, activePods: 1}}
  - delete: pod/batch-4
  - expect: {binding: default/batch-job, state: Failed, message: BackoffLimitExceeded}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, annotations: {berth.sim/run-for: 100s}}
spec:
  completions: 2
  backoffLimit: 3
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
