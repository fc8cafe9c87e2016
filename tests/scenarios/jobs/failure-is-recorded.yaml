# The delay starts over when a deleted pod exits, but not if the Job has wanted no pod meanwhile.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: failure-is-recorded}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, delete: pod/train-0}
  - {at: 62s, patch: {target: job/train, merge: {spec: {parallelism: 1}}}}
  - {at: 64s, patch: {target: job/train, merge: {spec: {parallelism: 2}}}}
  - {at: 69s, expect: {binding: default/train-job, activePods: 1}}
  - {at: 70s, expect: {binding: default/train-job, activePods: 2}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  parallelism: 2
  completions: 4
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 8
      containers: [{name: main, image: work}]
