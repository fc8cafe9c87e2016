# Two teams share a cohort. One borrows what the other leaves idle, and gives it back, newest job
# first, when the owner returns. The nodes have room for all: only Kueue's quota decides.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: quota}
spec:
  steps:
  # Vision owns 16 cores and uses 32. Its fifth job finds the cohort empty.
  - {at: 5m, expect: {binding: default/render-3-job, state: Running, flavors: {cpu: standard}}}
  - expect: {binding: default/render-4-job, state: Pending, message: insufficient unused quota for cpu}
  # Speech reclaims 8 of its 16 cores, and starts when the victim's pod has exited.
  - {at: 10m, expect: {binding: default/transcribe-job, state: Admitting}}
  - expect: {binding: default/render-3-job, state: Pending, evictions: 1}
  - {at: 10m30s, expect: {binding: default/transcribe-job, state: Running}}
  # The victim kept its place in line.
  - {at: 31m, expect: {binding: default/render-3-job, state: Running}}
  - expect: {binding: default/render-4-job, state: Pending}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 4
  template:
    status:
      capacity: {cpu: 16, memory: 64Gi}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: standard}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: vision}
spec:
  cohortName: research
  namespaceSelector: {}
  preemption: {reclaimWithinCohort: Any}
  resourceGroups:
  - coveredResources: [cpu]
    flavors:
    - name: standard
      resources:
      - {name: cpu, nominalQuota: 16}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: speech}
spec:
  cohortName: research
  namespaceSelector: {}
  preemption: {reclaimWithinCohort: Any}
  resourceGroups:
  - coveredResources: [cpu]
    flavors:
    - name: standard
      resources:
      - {name: cpu, nominalQuota: 16}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: vision}
spec: {clusterQueue: vision}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: speech}
spec: {clusterQueue: speech}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: render
  labels: {kueue.x-k8s.io/queue-name: vision}
  annotations: {berth.sim/copies: 5, berth.sim/arrive-every: 1m, berth.sim/run-for: 1h}
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: render, resources: {requests: {cpu: 8}}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: transcribe
  labels: {kueue.x-k8s.io/queue-name: speech}
  annotations: {berth.sim/arrive-at: 10m, berth.sim/run-for: 20m}
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: transcribe, resources: {requests: {cpu: 8}}}
