# A pod that was given to a dead node never started, so no budget holds it.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: unstarted-pod-skips-budget}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, fail: node/main-1}
  - patch: {target: node/main-0, merge: {spec: {unschedulable: true}}}
  - {at: 70s, patch: {target: deployment/web, merge: {spec: {replicas: 1}}}}
  - expect: {pod: default/web-0, state: Lost}
  - drain: node/main-1
  - expect: {pod: default/web-0, state: Terminating}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 0
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
