# A pod that its node evicts for a critical one is replaced after 10 s.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: critical-victim-backs-off}
spec:
  include: [../parts/admission.yaml]
  steps:
  - {at: 29s, expect: {binding: default/web-deployment, state: Scheduled, message: replaced at 30s}}
  - {at: 30s, expect: {binding: default/web-deployment, state: Running}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 2, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: vital
  annotations: {berth.sim/arrive-at: 20s}
spec:
  nodeName: main-0
  priorityClassName: system-node-critical
  containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
