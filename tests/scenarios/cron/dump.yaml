# Time 0 is the dump's newest timestamp. Its active Job holds up the run that was missed since its
# lastScheduleTime.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: dump}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, expect: {summary: {bindings: {Running: 1}}}}
  - {at: 1m, finish: sweep-29146260-job}
  - {at: 1m, expect: {binding: sweep-29146320-job, arrivedAt: 1m}}
  - {at: 40m, expect: {binding: sweep-29146380-job, arrivedAt: 40m}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: sweep, uid: a, creationTimestamp: "2025-01-01T00:00:00Z"}
spec:
  schedule: "@hourly"
  concurrencyPolicy: Forbid
  jobTemplate:
    metadata: {annotations: {berth.sim/run-for: 5m}}
    spec:
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 0
          containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
status: {lastScheduleTime: "2025-06-01T11:00:00Z"}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: sweep-29146260
  uid: b
  creationTimestamp: "2025-06-01T11:00:00Z"
  ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: sweep, uid: a, controller: true}]
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: main, image: app}]}
---
apiVersion: v1
kind: Namespace
metadata: {name: newest, uid: c, creationTimestamp: "2025-06-01T12:20:00Z"}
