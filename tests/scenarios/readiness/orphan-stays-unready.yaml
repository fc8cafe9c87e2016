# A pod that leaves its owner's selector keeps the time to start that the owner gave it.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: orphan-stays-unready}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - patch: {target: pod/web-0, merge: {metadata: {labels: {app: debug}}}}
  - {at: 10s, fail: node/main-0}
  - fail: node/main-1
  - {at: 20s, recover: node/main-0}
  - recover: node/main-1
  - {at: 79s, expect: {pod: default/web-0, ready: false}}
  - {at: 80s, expect: {pod: default/web-0, ready: true}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/ready-after: 1m}}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
