# Evictions stop in a small zone of which 55% is down, and go on when enough is back.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: small-zone-mostly-down}
spec:
  steps:
  - {at: 1m, batch: [{fail: node/main-0}, {fail: node/main-1}, {fail: node/main-2}]}
  - {at: 1h, expect: {summary: {pods: {Lost: 3}}}}
  - expect: {pod: default/web-0, message: held back}
  - recover: node/main-2
  - {at: 65m9s, expect: {summary: {pods: {Lost: 2}}}}
  - {at: 65m20s, expect: {summary: {pods: {Lost: 0, Terminating: 2}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 5, template: {status: {capacity: {cpu: 4, memory: 16Gi}}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 5
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]
