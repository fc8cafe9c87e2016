# A Job without completions fails by its backoffLimit, though the failure leaves it nothing to run.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: last-pod-fails}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 10s, delete: pod/batch-1}
  - {at: 69s, expect: {binding: default/batch-job, state: Running, activePods: 1}}
  - {at: 70s, delete: pod/batch-2}
  - {at: 71s, expect: {binding: default/batch-job, state: Failed}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, annotations: {berth.sim/run-for: 1m}}
spec:
  parallelism: 2
  backoffLimit: 1
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 100m}}}]
