# A sole member goes on with the CronJob that it was sent while dispatch is paused.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: sole-member-keeps-copy}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, patch: {target: propagationpolicy/work, merge: {spec: {suspension: {dispatching: true}}}}}
  - {at: 61m, expect: {summary: {bindings: {Running: 1}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: work}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: CronJob}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: "@hourly"
  jobTemplate:
    spec:
      template: {spec: {restartPolicy: Never, containers: [{name: main, image: work}]}}
