# A budget's status counts a starting pod as unhealthy, and allows one more once that is ready.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: budget-of-starting-pod}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, drain: node/main-0}
  - expect: {pod: default/web-v1-a, state: Terminating}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  uid: web
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: v1}]}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-v1
  uid: web-v1
  ownerReferences: [{kind: Deployment, name: web, controller: true}]
spec:
  replicas: 2
  selector: {matchLabels: {app: web, pod-template-hash: v1}}
  template:
    metadata: {labels: {app: web, pod-template-hash: v1}}
    spec: {containers: [{name: main, image: v1}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-v1-a
  uid: web-v1-a
  labels: {app: web, pod-template-hash: v1}
  ownerReferences: [{kind: ReplicaSet, name: web-v1, controller: true}]
spec: {nodeName: main-0, containers: [{name: main, image: v1}]}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-v1-b
  uid: web-v1-b
  labels: {app: web, pod-template-hash: v1}
  ownerReferences: [{kind: ReplicaSet, name: web-v1, controller: true}]
spec: {nodeName: main-1, containers: [{name: main, image: v1}]}
status: {phase: Pending, conditions: [{type: Ready, status: "False"}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
status: {disruptionsAllowed: 0}
