# A manifest's time to start holds for a dump's pod that is starting, and for the rest of its rollout.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: manifest-times-rollout}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 59s, expect: {binding: default/web-deployment, message: "2 of 3 pods ready, 1 updated"}}
  - {at: 119s, expect: {binding: default/web-deployment, message: "2 of 3 pods ready, 2 updated"}}
  - {at: 120s, expect: {binding: default/web-deployment, activePods: 2, readyPods: 2}}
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
metadata: {name: web, annotations: {berth.sim/ready-after: 1m}}
