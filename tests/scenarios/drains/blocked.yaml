# A drain that a budget holds up says so. It leaves alone a static pod, and one whose DaemonSet is
# not in the input.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: blocked}
spec:
  steps:
  - {at: 1m, drain: node/main-0}
  - expect: {pod: default/web-0, state: Running, message: waits for PodDisruptionBudget default/web}
  - expect: {binding: default/web-deployment, state: Running, message: drain of node main-0}
  - {at: 2m, delete: poddisruptionbudget/default/web}
  - expect: {pod: default/web-0, state: Terminating}
  - expect: {pod: default/static, state: Running}
  - expect: {pod: default/agent, state: Running}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 4, memory: 16Gi}}}}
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
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: static
  ownerReferences: [{apiVersion: v1, kind: Node, name: main-0, uid: a, controller: true}]
spec: {nodeName: main-0, containers: [{name: main, image: app}]}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  name: agent
  ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, uid: b, controller: true}]
spec: {nodeName: main-0, containers: [{name: main, image: app}]}
status: {phase: Running}
