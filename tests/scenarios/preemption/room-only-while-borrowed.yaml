# A queue that borrows for one job yields the room of one, and not of two.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: room-only-while-borrowed}
spec:
  include: [../parts/admission.yaml]
  bindingPreemption: true
  steps:
  - {at: 10s, expect: {binding: default/wide-job, state: Pending, attempt: 0}}
  - {at: 20s, expect: {binding: default/narrow-job, state: Admitting}}
  - {at: 50s, expect: {binding: default/narrow-job, state: Running}}
  - expect: {binding: default/wide-job, state: Pending, attempt: 0}
  - expect: {summary: {preemption: {victims: 1}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: lender}
spec:
  namespaceSelector: {}
  cohortName: all
  preemption: {withinClusterQueue: LowerPriority, reclaimWithinCohort: Any}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 100}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: lender}
spec: {clusterQueue: lender}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: borrower}
spec:
  namespaceSelector: {}
  cohortName: all
  preemption: {withinClusterQueue: LowerPriority, reclaimWithinCohort: Any}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 4}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: borrower}
spec: {clusterQueue: borrower}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: own
  labels: {kueue.x-k8s.io/queue-name: borrower}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: mid
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: borrowed
  labels: {kueue.x-k8s.io/queue-name: borrower}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: low
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: wide
  labels: {kueue.x-k8s.io/queue-name: lender}
  annotations: {berth.sim/arrive-at: 10s}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: narrow
  labels: {kueue.x-k8s.io/queue-name: lender}
  annotations: {berth.sim/arrive-at: 20s}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: low
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
