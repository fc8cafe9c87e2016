# A template that never gets ready stops a rollout. The old pods stay, and a lost one is replaced by
# one that gets ready.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: bad-release}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, patch: {target: deployment/web, merge: {spec: {template: {metadata: {annotations: {berth.sim/ready-after: never}}}}}}}
  - {at: 1h, expect: {binding: default/web-deployment, activePods: 5, readyPods: 3}}
  - delete: pod/web-0
  - expect: {binding: default/web-deployment, activePods: 5, readyPods: 3}
  - {patch: {target: deployment/web, merge: {spec: {template: {metadata: {annotations: null}}}}}}
  - expect: {binding: default/web-deployment, activePods: 4, readyPods: 4}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 0
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
