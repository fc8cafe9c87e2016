# Of pods of one age, an Indexed Job whose parallelism falls deletes that of the lowest index.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: lowest-index-goes-first}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 10s, patch: {target: job/batch, merge: {spec: {parallelism: 1}}}}
  - {at: 59s, expect: {binding: default/batch-job, state: Running}}
  - {at: 1m, expect: {binding: default/batch-job, state: Finished}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, annotations: {berth.sim/run-for: 1m}}
spec:
  completionMode: Indexed
  completions: 6
  parallelism: 2
  successPolicy: {rules: [{succeededIndexes: '1'}]}
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 100m}}}]
