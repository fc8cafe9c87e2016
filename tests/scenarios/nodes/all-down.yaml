# While every node is down nobody is evicted, and evictions that were due are called off.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: all-down}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, fail: node/main-0}
  - {at: 3m, fail: node/main-1}
  - {at: 1h, expect: {summary: {pods: {Lost: 2}}}}
  - recover: node/main-1
  - {at: 65m9s, expect: {summary: {pods: {Lost: 1, Running: 1}}}}
  - {at: 65m10s, expect: {summary: {pods: {Terminating: 1}}}}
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
