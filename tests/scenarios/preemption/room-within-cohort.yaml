# Within its cohort a queued binding evicts only whom Kueue's rules allow, for room too.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: room-within-cohort}
spec:
  include: [../parts/admission.yaml]
  bindingPreemption: true
  steps:
  - {at: 1m, expect: {binding: default/train-job, state: Pending}}
  - expect: {binding: default/cheap-job, state: Running}
  - at: 2m
    patch:
      target: clusterqueue/team
      merge: {spec: {preemption: {withinClusterQueue: LowerPriority}}}
  - expect: {binding: default/cheap-job, state: Pending, evictions: 1}
  - {at: 2m30s, expect: {binding: default/train-job, state: Running}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template:
    status: {capacity: {cpu: 8, memory: 64Gi}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: team}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors:
    - {name: plain, resources: [{name: cpu, nominalQuota: 100}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: team}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: cheap
  labels: {kueue.x-k8s.io/queue-name: team}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: low
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  labels: {kueue.x-k8s.io/queue-name: team}
  annotations: {berth.sim/arrive-at: 1m}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
