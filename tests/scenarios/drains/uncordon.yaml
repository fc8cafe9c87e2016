# Uncordoning a node ends its drain: a budget that loosens later evicts nobody.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: uncordon}
spec:
  steps:
  - {at: 1m, drain: node/main-0}
  - {at: 2m, patch: {target: node/main-0, merge: {spec: {unschedulable: false}}}}
  - {at: 3m, delete: pdb/default/web}
  - {at: 4m, expect: {pod: default/web-0, state: Running}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
