# Quota does not wait for a pod that cannot exit.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: victim-on-a-dead-node}
spec:
  include: [../parts/two-nodes.yaml, ../parts/admission.yaml]
  steps:
  - {at: 1m, fail: node/main-0}
  - {at: 3m, expect: {binding: default/urgent-job, state: Running}}
  - expect: {pod: default/batch-0, state: Terminating}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: team}
spec:
  namespaceSelector: {}
  preemption: {withinClusterQueue: LowerPriority}
  resourceGroups:
  - {coveredResources: [cpu], flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 1}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: team}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, labels: {kueue.x-k8s.io/queue-name: team}}
spec:
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      priorityClassName: low
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: urgent, labels: {kueue.x-k8s.io/queue-name: team}, annotations: {berth.sim/arrive-at: 3m}}
spec:
  template:
    metadata: {labels: {app: urgent}}
    spec:
      restartPolicy: Never
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
