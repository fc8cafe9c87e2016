# Two ways to empty a node. A drain asks the disruption budget, and waits while the last replica has
# no stand-in; a NoExecute taint asks nobody, and only tolerationSeconds delays it.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: taints-and-drain}
spec:
  steps:
  - at: 1m
    drain: node/main-0
  - at: 10m
    expect: {pod: default/web-1, state: Running, node: main-0}
  - expect: {pod: default/web-2, state: Pending}
  - patch:
      target: node/main-0
      merge: {spec: {taints: [{key: repair, effect: NoExecute}]}}
  - at: 11m59s
    expect: {pod: default/web-1, state: Running}
  - at: 12m
    expect: {pod: default/web-1, state: Terminating}
  - at: 20m
    patch:
      target: node/main-0
      merge: {spec: {taints: null, unschedulable: false}}
  - expect: {binding: default/web-deployment, state: Running}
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
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      tolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 120}]
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
