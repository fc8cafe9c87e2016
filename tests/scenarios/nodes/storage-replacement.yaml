# Storage eviction has no grace period and asks no budget. The owner's replacements are evicted in
# their turn, each after a longer wait.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: storage-replacement}
spec:
  steps:
  - {at: 10s, expect: {summary: {pods: {Running: 0, Terminating: 0}}}}
  - {at: 19s, expect: {summary: {pods: {Running: 0}}}}
  - {at: 20s, expect: {pod: default/logs-1, state: Running}}
  - {at: 49s, expect: {summary: {pods: {Running: 0}}}}
  - {at: 50s, expect: {pod: default/logs-2, state: Running}}
  - delete: deployment/default/logs
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi, ephemeral-storage: 100Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: logs, annotations: {berth.sim/storage-used: 2Gi}}
spec:
  replicas: 1
  selector: {matchLabels: {app: logs}}
  template:
    metadata: {labels: {app: logs}}
    spec:
      containers: [{name: main, image: app, resources: {limits: {ephemeral-storage: 1Gi}}}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: logs}
spec: {maxUnavailable: 0, selector: {matchLabels: {app: logs}}}
