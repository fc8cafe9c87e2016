# A bare pod that a drain has evicted is no longer expected, so its budget lets the next one go.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: after-an-end}
spec:
  steps:
  - {at: 1m, drain: node/main-0}
  - expect: {summary: {pods: {Running: 0, Terminating: 3}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 4, memory: 16Gi}}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: budget}
spec: {selector: {matchLabels: {app: bare}}, maxUnavailable: 1}
---
apiVersion: v1
kind: Pod
metadata: {name: bare, labels: {app: bare}, annotations: {berth.sim/copies: 3}}
spec: {containers: [{name: main, image: app}]}
