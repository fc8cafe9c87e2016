# The pods of a node that was not ready get ready with it. Time 0 is its last heartbeat.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: not-ready-node-recovers}
spec:
  steps:
  - patch: {target: node/sick, merge: {spec: {taints: null}}}
  - {at: 1m, expect: {binding: default/web-deployment, readyPods: 0, arrivedAt: -3601}}
  - recover: node/sick
  - expect: {binding: default/web-deployment, readyPods: 1}
---
apiVersion: v1
kind: Node
metadata:
  name: sick
  uid: sick
spec: {taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]}
status:
  capacity: {cpu: 8, memory: 32Gi, pods: 110}
  conditions: [{type: Ready, status: "False", lastHeartbeatTime: "2025-03-01T12:00:00Z"}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  uid: web
  creationTimestamp: "2025-03-01T11:00:00Z"
spec:
  replicas: 1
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
  replicas: 1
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
spec: {nodeName: sick, containers: [{name: main, image: v1}]}
status: {phase: Running, conditions: [{type: Ready, status: "False"}]}
