# A dump's Job that shrinks forgets the indexes that its status has beyond its completions.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: elastic-job}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 10s, patch: {target: job/batch, merge: {spec: {parallelism: 2, completions: 2}}}}
  - {at: 11s, expect: {binding: default/batch-job, state: Running, activePods: 1}}
  - {at: 20s, patch: {target: job/batch, merge: {spec: {parallelism: 4, completions: 4}}}}
  - {at: 21s, expect: {binding: default/batch-job, activePods: 3}}
  - {at: 79s, expect: {binding: default/batch-job, state: Running}}
  - {at: 80s, expect: {binding: default/batch-job, state: Finished}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, uid: batch, annotations: {berth.sim/run-for: 1m}}
spec:
  completionMode: Indexed
  completions: 6
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 100m}}}]
status: {succeeded: 4, completedIndexes: '1,3-5'}
