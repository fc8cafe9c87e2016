# Each member that a policy chooses runs a copy of the CronJob, with its overrides. A member that is
# down makes no Job, and one that the policy leaves loses its Jobs.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: propagated}
spec:
  include: [../parts/two-members.yaml]
  failoverAfter: never
  steps:
  - {at: 31m, cluster: east, expect: {binding: sweep-28401150-job, clusters: {east: 1}}}
  - {at: 31m, cluster: west, expect: {binding: sweep-28401150-job, clusters: {west: 2}}}
  - {at: 80m, fail: cluster/east}
  - {at: 91m, expect: {summary: {bindings: {Running: 1, Finished: 2, Pending: 0}}}}
  - {at: 92m, recover: cluster/east}
  - {at: 92m, cluster: east, expect: {binding: sweep-28401210-job, arrivedAt: 92m}}
  - {at: 93m, patch: {target: pp/sweep, merge: {spec: {placement: {clusterAffinity: {exclude: [west]}}}}}}
  - {at: 93m, expect: {summary: {bindings: {Running: 1, Finished: 1}}}}
  - {at: 94m, delete: cronjob/sweep}
  - {at: 3h, expect: {summary: {bindings: {Running: 0, Finished: 0}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: sweep}
spec:
  schedule: "30 * * * *"
  jobTemplate:
    metadata: {annotations: {berth.sim/run-for: 10m}}
    spec:
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 0
          containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: sweep}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: CronJob, name: sweep}]
  placement: {}
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: wider}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: CronJob}]
  overrideRules:
  - targetCluster: {clusterNames: [west]}
    overriders:
      plaintext: [{path: /spec/jobTemplate/spec/parallelism, operator: add, value: 2}]
