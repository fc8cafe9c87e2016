# Nine in New York is an hour earlier after the clocks go forward.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: time-zone}
spec:
  include: [../parts/two-nodes.yaml]
  startsAt: "2025-03-08T00:00:00Z"
  steps:
  - {at: 2d, expect: {binding: report-29024040-job, arrivedAt: 14h}}
  - {at: 2d, expect: {binding: report-29025420-job, arrivedAt: 37h}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: "0 9 * * *"
  timeZone: America/New_York
  jobTemplate:
    metadata: {annotations: {berth.sim/run-for: 5m}}
    spec:
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 0
          containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
