# An index beyond an elastic Job's completions cannot fail it, whether it has failed or is about to.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: elastic-failures}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1s, delete: pod/batch-2}
  - {at: 20s, delete: pod/batch-1}
  - {at: 40s, patch: {target: job/batch, merge: {spec: {parallelism: 1, completions: 1}}}}
  - {at: 59s, expect: {binding: default/batch-job, state: Running, activePods: 1}}
  - {at: 1m, expect: {binding: default/batch-job, state: Finished}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, annotations: {berth.sim/run-for: 1m}}
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  backoffLimitPerIndex: 0
  podReplacementPolicy: Failed
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 100m}}}]
