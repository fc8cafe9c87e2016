# A Job whose pods the node refuses is tried backoffLimit times more, and then fails for good.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: backoff-limit}
spec:
  steps:
  - {at: 29s, expect: {binding: default/batch-job, finishedAt: null}}
  - {at: 30s, expect: {binding: default/batch-job, state: Failed, finishedAt: 30}}
  - {at: 1m, delete: pod/default/blocker}
  - {at: 1h, expect: {summary: {pods: {Running: 0, Succeeded: 0}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: blocker}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, annotations: {berth.sim/run-for: 1m}}
spec:
  backoffLimit: 2
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      nodeName: main-0
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
