# The successes beyond an elastic Job's completions no longer count, and run again if it grows back.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: elastic-successes}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 30s, delete: pod/batch-0}
  - {at: 70s, patch: {target: job/batch, merge: {spec: {parallelism: 2, completions: 2}}}}
  - {at: 71s, expect: {binding: default/batch-job, state: Running, activePods: 1}}
  - {at: 80s, patch: {target: job/batch, merge: {spec: {parallelism: 3, completions: 3}}}}
  - {at: 81s, expect: {binding: default/batch-job, activePods: 2}}
  - {at: 139s, expect: {binding: default/batch-job, state: Running}}
  - {at: 140s, expect: {binding: default/batch-job, state: Finished}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, annotations: {berth.sim/run-for: 1m}}
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 100m}}}]
