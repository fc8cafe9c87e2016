# An index waits out its own delay, and fails by itself. The Job fails once the others are done, or
# at once when too many have failed.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: limit-per-index}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 10s, delete: pod/batch-0}
  - {at: 20s, delete: pod/batch-2}
  - expect: {binding: default/batch-job, state: Running, activePods: 2}
  - delete: pod/strict-0
  - expect: {binding: default/strict-job, state: Running, activePods: 2}
  - delete: pod/strict-1
  - expect: {binding: default/strict-job, state: Failed, message: MaxFailedIndexesExceeded}
  - {at: 5m, expect: {binding: default/batch-job, state: Failed, message: FailedIndexes, finishedAt: 120}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, annotations: {berth.sim/run-for: 100s}}
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 2
  backoffLimitPerIndex: 1
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 0
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: strict}
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  backoffLimitPerIndex: 0
  maxFailedIndexes: 1
  template:
    metadata: {labels: {app: strict}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 0
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
