# In a zone, one node is tainted every 10 s.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: pace-of-evictions}
spec:
  steps:
  - {at: 1m, batch: [{fail: node/main-0}, {fail: node/main-1}, {fail: node/main-2}]}
  - {at: 409s, expect: {summary: {pods: {Lost: 3}}}}
  - {at: 410s, expect: {summary: {pods: {Lost: 2, Terminating: 1}}}}
  - {at: 420s, expect: {summary: {pods: {Lost: 1}}}}
  - {at: 430s, expect: {summary: {pods: {Lost: 0, Terminating: 3}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 6, template: {status: {capacity: {cpu: 4, memory: 16Gi}}}}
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
      containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]
