# An eviction is a disruption, which a podFailurePolicy can ignore. A plain deletion is not.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: eviction}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, delete: pod/train-0, eviction: true}
  - {at: 5m, expect: {binding: default/train-job, state: Running}}
  - delete: pod/train-1
  - {at: 10m, expect: {binding: default/train-job, state: Failed}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  backoffLimit: 0
  podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: work}]}}
