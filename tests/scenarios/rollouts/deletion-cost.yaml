# The pod that costs least to delete goes first, though it is the oldest.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: deletion-cost}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {patch: {target: pod/web-0, merge: {metadata: {annotations: {controller.kubernetes.io/pod-deletion-cost: '-5'}}}}}
  - {patch: {target: pod/web-2, merge: {metadata: {annotations: {controller.kubernetes.io/pod-deletion-cost: '5'}}}}}
  - {patch: {target: deployment/web, merge: {spec: {replicas: 1}}}}
  - expect: {pod: default/web-2, state: Running}
  - expect: {summary: {pods: {Running: 1, Terminating: 2}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
