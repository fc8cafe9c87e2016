# A Job's deadline runs from when its gates are gone.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: gated-deadline}
spec:
  steps:
  - {at: 300, expect: {binding: default/j-job, state: Gated}}
  - {ungate: {binding: default/j-job}}
  - {expect: {binding: default/j-job, state: Running}}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {capacity: {cpu: 8, memory: 64Gi, pods: 110}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: j, annotations: {berth.sim/run-for: '50'}}
spec:
  template:
    metadata: {labels: {app: j}}
    spec:
      containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]
      schedulingGates: [{name: g}]
      restartPolicy: Never
  parallelism: 1
  completions: 1
  activeDeadlineSeconds: 100
