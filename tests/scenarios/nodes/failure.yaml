# The pods of a node that is out of service fail at once. A bare pod stays failed, an owner's
# replacement waits for room, and the node takes pods again when it recovers.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: failure}
spec:
  steps:
  - expect: {pod: default/web-0, node: main-0}
  - {at: 1m, fail: node/main-0, outOfService: true}
  - expect: {pod: default/bare, state: Failed}
  - expect: {binding: default/web-deployment, state: Scheduled}
  - {at: 10m, expect: {pod: default/web-2, state: Pending, message: untolerated taint}}
  - recover: node/main-0
  - expect: {pod: default/web-2, state: Running, node: main-0}
  - expect: {pod: default/bare, state: Failed}
  - expect: {binding: default/web-deployment, state: Running}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 2
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: bare}
spec:
  nodeName: main-0
  containers: [{name: main, image: app}]
