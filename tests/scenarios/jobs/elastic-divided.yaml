# Each member that divides an elastic Job loses its own highest indexes.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: elastic-divided}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - {at: 30s, delete: pod/batch-0, cluster: east}
  - {at: 70s, patch: {target: job/batch, merge: {spec: {parallelism: 4, completions: 4}}}}
  - {at: 99s, expect: {binding: default/batch-job, state: Running, activePods: 1}}
  - {at: 100s, expect: {binding: default/batch-job, state: Finished}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: all}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: Job}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, annotations: {berth.sim/run-for: 1m}}
spec:
  completionMode: Indexed
  completions: 6
  parallelism: 6
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
