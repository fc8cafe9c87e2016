# A pod that its node refuses is replaced after 10 s, doubling to 5 min: at 10, 30, 70, 150, 310,
# 610 and 910 s. The first one that finds room runs.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: replacement-back-off}
spec:
  steps:
  - expect: {binding: default/pinned-deployment, state: Scheduled, message: OutOfcpu}
  - {at: 611s, delete: pod/default/blocker}
  - {at: 909s, expect: {summary: {pods: {Running: 0}}}}
  - {at: 910s, expect: {pod: default/pinned-7, state: Running, node: main-0}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: blocker}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: pinned}
spec:
  replicas: 1
  selector: {matchLabels: {app: pinned}}
  template:
    metadata: {labels: {app: pinned}}
    spec:
      nodeName: main-0
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
