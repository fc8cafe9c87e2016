# A terminating pod that its Job still tracks fails when it exits, and an index keeps its failures.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: job-pods-fail}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - delete: pod/indexed-a
  - {at: 1m, expect: {binding: default/tracked-job, state: Failed}}
  - expect: {binding: default/let-go-job, state: Running}
  - expect: {binding: default/disrupted-job, state: Running}
  - expect: {binding: default/indexed-job, state: Failed, message: FailedIndexes}
---
apiVersion: batch/v1
kind: Job
metadata: {name: tracked, uid: tracked}
spec:
  backoffLimit: 0
  podReplacementPolicy: Failed
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: work}]}}
---
apiVersion: v1
kind: Pod
metadata:
  name: tracked-a
  uid: tracked-a
  ownerReferences: [{kind: Job, name: tracked, controller: true}]
  deletionTimestamp: "2025-03-01T12:00:00Z"
  finalizers: [batch.kubernetes.io/job-tracking]
spec: {nodeName: main-0, restartPolicy: Never, containers: [{name: main, image: work}]}
status: {phase: Running}
---
apiVersion: batch/v1
kind: Job
metadata: {name: let-go, uid: let-go}
spec:
  backoffLimit: 0
  podReplacementPolicy: Failed
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: work}]}}
---
apiVersion: v1
kind: Pod
metadata:
  name: let-go-a
  uid: let-go-a
  ownerReferences: [{kind: Job, name: let-go, controller: true}]
  deletionTimestamp: "2025-03-01T12:00:00Z"
spec: {nodeName: main-0, restartPolicy: Never, containers: [{name: main, image: work}]}
status: {phase: Running}
---
apiVersion: batch/v1
kind: Job
metadata: {name: disrupted, uid: disrupted}
spec:
  backoffLimit: 0
  podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: work}]}}
---
apiVersion: v1
kind: Pod
metadata:
  name: disrupted-a
  uid: disrupted-a
  ownerReferences: [{kind: Job, name: disrupted, controller: true}]
  deletionTimestamp: "2025-03-01T12:00:00Z"
  finalizers: [batch.kubernetes.io/job-tracking]
spec: {nodeName: main-0, restartPolicy: Never, containers: [{name: main, image: work}]}
status: {phase: Running, conditions: [{type: DisruptionTarget, status: "True"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: indexed, uid: indexed}
spec:
  completionMode: Indexed
  completions: 1
  backoffLimitPerIndex: 1
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: work}]}}
---
apiVersion: v1
kind: Pod
metadata:
  name: indexed-a
  uid: indexed-a
  ownerReferences: [{kind: Job, name: indexed, controller: true}]
  labels: {batch.kubernetes.io/job-completion-index: "0"}
  annotations: {batch.kubernetes.io/job-index-failure-count: "1"}
spec: {nodeName: main-0, restartPolicy: Never, containers: [{name: main, image: work}]}
status: {phase: Running}
