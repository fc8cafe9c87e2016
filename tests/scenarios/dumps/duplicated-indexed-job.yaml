# New copies of a Job run to their end, whatever indexes its status lists.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: duplicated-indexed-job}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - {at: 59s, expect: {binding: default/batch-job, state: Running}}
  - {at: 1m, expect: {binding: default/batch-job, state: Finished}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: all}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: Job}]
  placement:
    replicaScheduling: {replicaSchedulingType: Duplicated}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, uid: batch, annotations: {berth.sim/run-for: 1m}}
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
status: {succeeded: 2, completedIndexes: '0-1'}
