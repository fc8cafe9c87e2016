# A CronJob that is resumed makes up for one run, and an interval counts from its arrival.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: suspend}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 35m, expect: {binding: every-28401152-job, arrivedAt: 32m}}
  - {at: 35m, expect: {summary: {bindings: {Running: 1, Finished: 0}}}}
  - {at: 35m, patch: {target: cronjob/held, merge: {spec: {suspend: false}}}}
  - {at: 35m, expect: {binding: held-28401150-job, arrivedAt: 35m}}
  - {at: 35m, expect: {summary: {bindings: {Running: 2}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: held}
spec:
  schedule: "*/10 * * * *"
  suspend: true
  jobTemplate:
    metadata: {annotations: {berth.sim/run-for: 5m}}
    spec:
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 0
          containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: every, annotations: {berth.sim/arrive-at: 7m}}
spec:
  schedule: "@every 25m"
  jobTemplate:
    metadata: {annotations: {berth.sim/run-for: 5m}}
    spec:
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 0
          containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
