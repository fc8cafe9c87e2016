# Retry and Rejected also stop a binding that runs, and give its quota back. Neither is a preemption.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: retry-running}
spec:
  include: [../parts/admission.yaml]
  steps:
  - {at: 1m, check: {binding: default/train-job, name: provision, state: Ready}}
  - {at: 2m, check: {binding: default/train-job, name: provision, state: Retry}}
  - expect: {binding: default/train-job, state: Pending, evictions: 0}
  - expect: {summary: {pods: {Running: 0, Terminating: 1}}}
  - {at: 179s, expect: {binding: default/train-job, state: Pending}}
  - {at: 3m, expect: {binding: default/train-job, state: Admitting, attempt: 2}}
  - check: {binding: default/train-job, name: provision, state: Ready}
  - expect: {binding: default/train-job, state: Running, startedAt: 180}
  - {at: 5m, check: {binding: default/train-job, name: provision, state: Rejected}}
  - expect: {binding: default/train-job, state: Rejected}
  - expect: {binding: default/next-job, state: Pending}
  - {at: 5m30s, expect: {binding: default/next-job, state: Running}}
  - expect: {summary: {preemption: {victims: 0, lostSeconds: 0}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 2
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
  name: train
  labels: {kueue.x-k8s.io/queue-name: team}
  annotations: {berth.sim/admission-checks: provision}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: next
  labels: {kueue.x-k8s.io/queue-name: team}
  annotations: {berth.sim/arrive-at: 4m}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
