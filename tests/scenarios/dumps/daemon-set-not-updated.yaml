# A DaemonSet's status may say that none of its pods has the present template.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: daemon-set-not-updated}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - expect: {pod: default/web-a, state: Terminating}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: web
  uid: web
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: v2}]}
status: {observedGeneration: 2, desiredNumberScheduled: 2}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-a
  uid: web-a
  labels: {app: web, controller-revision-hash: old}
  ownerReferences: [{kind: DaemonSet, name: web, controller: true}]
spec: {nodeName: main-0, containers: [{name: main, image: v1}]}
status: {phase: Running}
