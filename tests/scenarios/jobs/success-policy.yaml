# A Job is finished when the indexes that its policy names have succeeded, and its other pods are
# stopped.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: success-policy}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 30s, delete: pod/batch-0}
  - {at: 99s, expect: {binding: default/batch-job, state: Running}}
  - {at: 100s, expect: {binding: default/batch-job, state: Finished}}
  - expect: {summary: {pods: {Running: 0, Terminating: 1}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, annotations: {berth.sim/run-for: 1m}}
spec:
  completionMode: Indexed
  completions: 9
  parallelism: 2
  successPolicy: {rules: [{succeededIndexes: '0-1'}]}
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
