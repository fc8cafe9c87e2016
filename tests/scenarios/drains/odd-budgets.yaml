# A pod is not evicted while two budgets cover it, though each would let it go, nor under a budget
# that gives no figure.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: odd-budgets}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, drain: node/main-0}
  - expect: {pod: default/web, state: Running, message: waits for PodDisruptionBudget}
  - expect: {pod: default/db, state: Running, message: waits for PodDisruptionBudget default/blank}
  - {at: 2m, delete: poddisruptionbudget/second}
  - expect: {pod: default/web, state: Terminating}
---
apiVersion: v1
kind: Pod
metadata: {name: web, labels: {app: web}}
spec: {nodeName: main-0, containers: [{name: main, image: app}]}
---
apiVersion: v1
kind: Pod
metadata: {name: db, labels: {app: db}}
spec: {nodeName: main-0, containers: [{name: main, image: app}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: first}
spec: {selector: {matchLabels: {app: web}}, minAvailable: 0}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: second}
spec: {selector: {matchLabels: {app: web}}, minAvailable: 0}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: blank}
spec: {selector: {matchLabels: {app: db}}}
