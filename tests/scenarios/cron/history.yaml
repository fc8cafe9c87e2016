# Jobs are named after their minute, may overlap, and only the newest that have ended are kept. They
# go with their CronJob.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: history}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 599s, expect: {summary: {bindings: {Running: 0}}}}
  - {at: 10m, expect: {binding: sweep-28401130-job, state: Running, arrivedAt: 10m}}
  - {at: 21m, expect: {summary: {bindings: {Running: 2}}}}
  - {at: 2h, expect: {summary: {bindings: {Running: 2, Finished: 2, Failed: 1}}}}
  - {at: 2h, expect: {binding: sweep-28401210-job, state: Finished}}
  - {at: 2h, expect: {binding: late-28401210-job, state: Failed}}
  - {at: 2h, patch: {target: cronjob/sweep, merge: {spec: {successfulJobsHistoryLimit: 0}}}}
  - {at: 2h, expect: {summary: {bindings: {Running: 2, Finished: 0}}}}
  - {at: 2h, delete: cj/sweep}
  - {at: 2h, expect: {summary: {bindings: {Running: 0, Failed: 1}, pods: {Running: 0}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: sweep}
spec:
  schedule: "*/10 * * * *"
  successfulJobsHistoryLimit: 2
  jobTemplate:
    metadata: {annotations: {berth.sim/run-for: 15m}}
    spec:
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 0
          containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: late}
spec:
  schedule: "30 * * * *"
  jobTemplate:
    metadata: {annotations: {berth.sim/run-for: 1h}}
    spec:
      activeDeadlineSeconds: 60
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 0
          containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
