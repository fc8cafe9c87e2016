# A pod that its node evicts for a critical one counts toward its Job's backoffLimit.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: critical-victim-counts}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 5m, expect: {binding: default/once-job, state: Failed}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: once
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: vital
  annotations: {berth.sim/arrive-at: 20s}
spec:
  nodeName: main-0
  priorityClassName: system-node-critical
  containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
