# Gates come off one pod or off the template, and never go back on.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: gates-by-pod}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - expect: {binding: default/web-deployment, state: Gated, gates: [a, b]}
  - {ungate: {binding: default/web-deployment, gate: c}, refused: true}
  - patch: {target: pod/web-0, merge: {spec: {schedulingGates: []}}}
  - expect: {pod: default/web-0, state: Running}
  - expect: {binding: default/web-deployment, state: Gated, gates: [a, b]}
  - {patch: {target: pod/web-1, merge: {spec: {schedulingGates: [{name: c}]}}}, refused: true}
  - patch: {target: pod/web-1, merge: {spec: {schedulingGates: [{name: b}]}}}
  - expect: {binding: default/web-deployment, gates: [b]}
  - ungate: {binding: default/web-deployment, gate: a}
  - patch: {target: deployment/web, merge: {spec: {template: {spec: {schedulingGates: [{name: c}]}}}}}
    refused: true
  - patch: {target: deployment/web, merge: {spec: {template: {spec: {schedulingGates: null}}}}}
  - expect: {binding: default/web-deployment, state: Running}
  - {at: 2m, expect: {summary: {pods: {Running: 2, Gated: 0, Terminating: 0}}}}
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
      schedulingGates: [{name: a}, {name: b}]
      containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
