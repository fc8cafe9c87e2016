# A dump's Job goes on from the indexes that its status and its pods have.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: indexed-job}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 59s, expect: {binding: default/batch-job, state: Running, activePods: 1}}
  - {at: 1m, expect: {binding: default/batch-job, state: Finished}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, uid: batch, annotations: {berth.sim/run-for: 1m}}
spec:
  completionMode: Indexed
  completions: 9
  successPolicy: {rules: [{succeededIndexes: '1,5'}]}
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
status: {succeeded: 2, completedIndexes: '1-2'}
---
apiVersion: v1
kind: Pod
metadata:
  name: batch-5-x
  uid: batch-5-x
  labels: {batch.kubernetes.io/job-completion-index: '5'}
  ownerReferences: [{kind: Job, name: batch, controller: true}]
spec: {nodeName: main-0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
status: {phase: Running}
