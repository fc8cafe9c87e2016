# An elastic Job that shrinks while it is paused still awaits the indexes that it keeps.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: elastic-paused}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - {at: 10s, patch: {target: propagationpolicy/all, merge: {spec: {suspension: {dispatching: true}}}}}
  - {at: 30s, delete: pod/batch-0, cluster: east}
  - {at: 50s, patch: {target: job/batch, merge: {spec: {parallelism: 2, completions: 2}}}}
  - {at: 51s, expect: {binding: default/batch-job, activePods: 6}}
  - {at: 99s, expect: {binding: default/batch-job, activePods: 1}}
  - {at: 100s, expect: {binding: default/batch-job, state: Finished}}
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
metadata: {name: batch, annotations: {berth.sim/run-for: 1m}}
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
