# A NodePool that changes leaves its other nodes as they are, cordon and all.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: node-pool}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - expect: {summary: {pods: {Running: 4, Pending: 2}}}
  - {at: 1m, patch: {target: node/main-0, merge: {spec: {unschedulable: true}}}}
  - patch: {target: nodepool/main, merge: {spec: {count: 3}}}
  - expect: {summary: {pods: {Running: 6}}}
  - {at: 2m, delete: pod/default/web-0}
  - {at: 3m, expect: {pod: default/web-6, state: Pending, message: 1 node(s) were unschedulable}}
  - patch: {target: nodepool/main, merge: {spec: {count: 1}}}
  - expect: {summary: {pods: {Running: 1, Pending: 5}}}
  - delete: nodepool/main
  - {fail: node/main-0, refused: true}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 6
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
