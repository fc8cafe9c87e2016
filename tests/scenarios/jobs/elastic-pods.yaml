# An elastic Job that shrinks deletes its highest index, and not its newest pod.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: elastic-pods}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 10s, delete: pod/batch-0}
  - {at: 30s, patch: {target: job/batch, merge: {spec: {parallelism: 2, completions: 2}}}}
  - {at: 79s, expect: {binding: default/batch-job, state: Running, activePods: 1}}
  - {at: 80s, expect: {binding: default/batch-job, state: Finished}}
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
