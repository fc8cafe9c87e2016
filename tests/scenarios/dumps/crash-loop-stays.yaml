# An owner's time to start does not heal a pod that crashes. The pod's own status does, either way.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: crash-loop-stays}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1h, expect: {binding: default/web-deployment, readyPods: 1}}
  - patch: {target: pod/web-v1-b, merge: {status: {conditions: [{type: Ready, status: "True"}]}}}
  - expect: {binding: default/web-deployment, readyPods: 2}
  - patch: {target: pod/web-v1-a, merge: {status: {conditions: [{type: Ready, status: "False"}]}}}
  - {at: 2h, expect: {binding: default/web-deployment, readyPods: 1}}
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
spec: {nodeName: main-0, containers: [{name: main, image: v1}]}
status: {phase: Running, conditions: [{type: Ready, status: "False"}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/ready-after: 45s}}
