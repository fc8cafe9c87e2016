# A Job's own suspend holds it, and stops it when it runs.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: suspend}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - expect: {binding: default/train-job, state: Suspended}
  - {at: 1m, patch: {target: job/train, merge: {spec: {suspend: false}}}}
  - expect: {binding: default/train-job, state: Running}
  - {at: 2m, patch: {target: job/train, merge: {spec: {suspend: true}}}}
  - expect: {binding: default/train-job, state: Suspended, clusters: {}}
  - expect: {pod: default/train-0, state: Terminating}
  - {at: 3m, release: default/train-job}
  - {at: 1h, expect: {binding: default/train-job, state: Finished, startedAt: 180, finishedAt: 780}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: train, annotations: {berth.sim/run-for: 10m}}
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
