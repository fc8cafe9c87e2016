# Victims for quota and for room are one plan, and are deferred together.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: quota-and-room}
spec:
  include: [../parts/admission.yaml]
  steps:
  - at: 1m
    expect:
      binding: default/train-job
      state: Admitting
      victims: [default/has-quota-job, default/has-room-job]
  - {at: 2m, expect: {summary: {pods: {Running: 2}}}}
  - check: {binding: default/train-job, name: provision, state: Ready}
  - expect: {summary: {pods: {Terminating: 2}, preemption: {victims: 2}}}
  - {at: 2m30s, expect: {pod: default/train-0, state: Running, node: big-0}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: big}
spec:
  count: 1
  template:
    status: {capacity: {cpu: 8, memory: 64Gi}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: small}
spec:
  count: 1
  template:
    metadata: {labels: {size: small}}
    status: {capacity: {cpu: 4, memory: 64Gi}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: team}
spec:
  namespaceSelector: {}
  preemption: {withinClusterQueue: LowerPriority}
  resourceGroups:
  - coveredResources: [cpu]
    flavors:
    - {name: plain, resources: [{name: cpu, nominalQuota: 8}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: team}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: has-quota
  labels: {kueue.x-k8s.io/queue-name: team}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: low
      nodeSelector: {size: small}
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: has-room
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
  annotations: {berth.sim/arrive-at: 1m, berth.sim/admission-checks: provision}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
