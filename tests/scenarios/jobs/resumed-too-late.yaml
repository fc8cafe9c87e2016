# A Job that is resumed after its earlier deadline fails at once.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: resumed-too-late}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 30s, patch: {target: job/batch, merge: {spec: {suspend: true}}}}
  - {at: 2m, expect: {binding: default/batch-job, state: Suspended}}
  - {patch: {target: job/batch, merge: {spec: {suspend: false}}}}
  - expect: {binding: default/batch-job, state: Failed, message: DeadlineExceeded}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch}
spec:
  activeDeadlineSeconds: 60
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
