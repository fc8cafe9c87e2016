# Forbid starts the latest missed run when the Job ends or is deleted, if its deadline allows.
# Replace deletes the Job that still runs. A Job that was made by hand holds up neither.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: concurrency}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 31m, expect: {binding: forbid-28401130-job, state: Running}}
  - {at: 31m, expect: {binding: replace-28401150-job, state: Running}}
  - {at: 31m, expect: {summary: {bindings: {Running: 4, Finished: 0}}}}
  - {at: 36m, expect: {binding: forbid-28401150-job, arrivedAt: 35m}}
  - {at: 40m, expect: {binding: strict-28401160-job, arrivedAt: 40m}}
  - {at: 42m, delete: job/forbid-28401150}
  - {at: 42m, expect: {binding: forbid-28401160-job, arrivedAt: 42m}}
  - {at: 42m, expect: {binding: by-hand-job, state: Running}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: forbid}
spec:
  schedule: "*/10 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    metadata: {annotations: {berth.sim/run-for: 25m}}
    spec:
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 0
          containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: strict}
spec:
  schedule: "*/10 * * * *"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  jobTemplate:
    metadata: {annotations: {berth.sim/run-for: 25m}}
    spec:
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 0
          containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: replace}
spec:
  schedule: "*/10 * * * *"
  concurrencyPolicy: Replace
  jobTemplate:
    metadata: {annotations: {berth.sim/run-for: 25m}}
    spec:
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 0
          containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: by-hand
  ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: forbid, controller: true}]
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: main, image: app}]}
