# A dump's Job that shrinks while it is suspended forgets the indexes beyond its completions.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: elastic-suspended-job}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 10s, patch: {target: job/batch, merge: {spec: {parallelism: 3, completions: 3}}}}
  - {at: 20s, patch: {target: job/batch, merge: {spec: {suspend: false}}}}
  - {at: 79s, expect: {binding: default/batch-job, state: Running, activePods: 3}}
  - {at: 80s, expect: {binding: default/batch-job, state: Finished}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, uid: batch, annotations: {berth.sim/run-for: 1m}}
spec:
  completionMode: Indexed
  completions: 6
  parallelism: 6
  suspend: true
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
status: {succeeded: 3, completedIndexes: '3-5'}
