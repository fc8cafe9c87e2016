# A dump's rollout waits for the manifest beside it, which here takes it back.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: manifest-rolls-back}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, expect: {pod: default/web-v1-a, state: Running}}
  - expect: {pod: default/web-v1-b, state: Running}
  - expect: {summary: {pods: {Running: 2, Terminating: 0}}}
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
    spec: {containers: [{name: main, image: v2}]}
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
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-v2
  uid: web-v2
  ownerReferences: [{kind: Deployment, name: web, controller: true}]
spec:
  replicas: 1
  selector: {matchLabels: {app: web, pod-template-hash: v2}}
  template:
    metadata: {labels: {app: web, pod-template-hash: v2}}
    spec: {containers: [{name: main, image: v2}]}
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
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-v2-c
  uid: web-v2-c
  labels: {app: web, pod-template-hash: v2}
  ownerReferences: [{kind: ReplicaSet, name: web-v2, controller: true}]
spec: {nodeName: main-0, containers: [{name: main, image: v2}]}
status: {phase: Pending, conditions: [{type: Ready, status: "False"}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: v1}]}
