# Quota that a higher priority is giving back counts before any victim does.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: coming-back}
spec:
  include: [../parts/admission.yaml]
  steps:
  - {at: 50s, delete: job/urgent}
  - {at: 60s, expect: {binding: default/train-job, state: Admitting, victims: []}}
  - {at: 80s, expect: {binding: default/train-job, state: Running}}
  - expect: {summary: {preemption: {victims: 0}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 4, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: team}
spec:
  namespaceSelector: {}
  preemption: {withinClusterQueue: LowerPriority}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 16}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: team}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: urgent
  labels: {kueue.x-k8s.io/queue-name: team}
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
  name: etl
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
  annotations: {berth.sim/arrive-at: 60s}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: mid
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
