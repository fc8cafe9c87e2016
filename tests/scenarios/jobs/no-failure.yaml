# Neither a member's failure nor a suspension counts toward backoffLimit, and a preemption by a pod
# does.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: no-failure}
spec:
  failoverAfter: never
  steps:
  - {at: 1m, fail: cluster/default}
  - {at: 2m, recover: cluster/default}
  - {patch: {target: job/batch, merge: {spec: {suspend: true}}}}
  - {at: 3m, patch: {target: job/batch, merge: {spec: {suspend: false}}}}
  - expect: {binding: default/batch-job, state: Running}
  - {at: 5m, expect: {binding: default/batch-job, state: Failed, message: BackoffLimitExceeded}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 4, memory: 16Gi}}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch}
spec:
  backoffLimit: 0
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: urgent, annotations: {berth.sim/arrive-at: 5m}}
spec:
  priorityClassName: system-cluster-critical
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
