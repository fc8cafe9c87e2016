# Text that is no Policy at all is refused like a bad one, and the Policy in force stays.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: garbled}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {patch: {target: configmap/scheduler, merge: {data: {policy.cfg: oops}}}, refused: true}
  - {patch: {target: configmap/scheduler, merge: {data: {policy.cfg: "{oops"}}}, refused: true}
  - patch: {target: configmap/scheduler, merge: {data: {policy.cfg: '{"priorities": []}'}}}
    refused: true
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, annotations: {berth.sim/copies: 2}}
      spec: {containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]}
  - expect: {pod: default/web-1, node: main-0}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: scheduler}
data:
  policy.cfg: '{"kind": "Policy", "priorities": [{"name": "MostRequestedPriority", "weight": 1}]}'
