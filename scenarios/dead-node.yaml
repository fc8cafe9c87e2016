# A node dies. A Deployment's pod is replaced after six minutes, and a StatefulSet's only when
# somebody declares the node out of service.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: dead-node}
spec:
  steps:
  - {at: 1m, fail: node/main-0}
  - expect: {summary: {pods: {Running: 2, Lost: 2}}}
  # Kubernetes notices after 50 s, and the pods tolerate that for five minutes.
  - {at: 6m49s, expect: {binding: default/web-deployment, state: Scheduled}}
  - {at: 6m50s, expect: {binding: default/web-deployment, state: Running}}
  - {at: 1h, expect: {pod: default/db-0, state: Terminating}}
  - {fail: node/main-0, outOfService: true}
  - expect: {pod: default/db-0, state: Running, node: main-1}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 2, template: {status: {capacity: {cpu: 4, memory: 16Gi}}}}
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
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 2
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
