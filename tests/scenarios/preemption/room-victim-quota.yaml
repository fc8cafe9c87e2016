# A victim that goes for its room is not charged beside its preemptor.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: room-victim-quota}
spec:
  include: [../parts/admission.yaml]
  steps:
  - {at: 10s, expect: {binding: default/train-job, state: Admitting, victims: [default/etl-job]}}
  - {at: 20s, expect: {binding: default/small-job, state: Running}}
  - {at: 30s, check: {binding: default/train-job, name: provision, state: Ready}}
  - {at: 60s, expect: {binding: default/train-job, state: Running}}
  - expect: {binding: default/small-job, state: Running, evictions: 0}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: spare}
spec: {count: 1, template: {status: {capacity: {cpu: 4, memory: 64Gi}}}}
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
  annotations: {berth.sim/arrive-at: 10s, berth.sim/admission-checks: provision}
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
  name: small
  labels: {kueue.x-k8s.io/queue-name: team}
  annotations: {berth.sim/arrive-at: 20s}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: low
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
