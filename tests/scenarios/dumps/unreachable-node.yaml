# The pods of a node that a dump shows unreachable are lost, and are evicted when their toleration
# ends.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: unreachable-node}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - expect: {pod: default/db-0, state: Lost, message: evicted at 2m59s}
  - {at: 1h, expect: {pod: default/db-0, state: Terminating}}
  - recover: node/dead
  - expect: {binding: default/db-statefulset, state: Running, readyPods: 1}
---
apiVersion: v1
kind: Node
metadata: {name: dead, uid: dead}
spec:
  taints:
  - {key: node.kubernetes.io/unreachable, effect: NoSchedule}
  - {key: node.kubernetes.io/unreachable, effect: NoExecute}
status:
  capacity: {cpu: 4, pods: 110}
  conditions: [{type: Ready, status: Unknown, lastTransitionTime: "2026-01-01T00:00:00Z"}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, uid: db, creationTimestamp: "2026-01-01T00:02:00Z"}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: db-0
  uid: db-0
  labels: {app: db}
  ownerReferences: [{kind: StatefulSet, name: db, controller: true}]
spec: {nodeName: dead, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
status:
  phase: Running
  startTime: "2025-12-31T00:00:00Z"
  conditions: [{type: Ready, status: 'False'}]
