# A CronJob that is in one member of two moves when that member is tainted.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: fails-over}
spec:
  include: [../parts/two-members.yaml]
  failoverAfter: 5m
  steps:
  - {at: 31m, expect: {binding: sweep-28401150-job, cluster: east}}
  - {at: 45m, fail: cluster/east}
  - {at: 91m, expect: {binding: sweep-28401210-job, cluster: west}}
  - {at: 91m, recover: cluster/east}
  - {at: 151m, expect: {binding: sweep-28401270-job, cluster: west}}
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
  placement: {spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}
