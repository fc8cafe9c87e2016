# A Deployment that returns to the template of a dump's ReplicaSet keeps that one's pods.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: rollback}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - at: 1m
    patch:
      target: deployment/web
      merge: {spec: {template: {spec: {nodeSelector: {disk: ssd}}}}}
  - expect: {summary: {pods: {Running: 1, Pending: 1}}}
  - at: 2m
    patch:
      target: deployment/web
      merge: {spec: {template: {spec: {nodeSelector: null}}}}
  - {at: 3m, expect: {summary: {pods: {Running: 1, Pending: 0}}}}
  - expect: {pod: default/web-5d4f8c-x7k2p, state: Running}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, uid: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: v1}]}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-5d4f8c
  uid: web-5d4f8c
  ownerReferences: [{kind: Deployment, name: web, controller: true}]
spec:
  selector: {matchLabels: {app: web, pod-template-hash: 5d4f8c}}
  template:
    metadata: {labels: {app: web, pod-template-hash: 5d4f8c}}
    spec: {containers: [{name: main, image: v1}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-5d4f8c-x7k2p
  uid: x7k2p
  labels: {app: web, pod-template-hash: 5d4f8c}
  ownerReferences: [{kind: ReplicaSet, name: web-5d4f8c, controller: true}]
spec: {nodeName: main-0, containers: [{name: main, image: v1}]}
status: {phase: Running}
