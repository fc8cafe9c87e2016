# A budget's status is not heeded if none of its pods are loaded.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: budget-status-without-pods}
spec: {steps: [{at: 20, drain: node/a}, {at: 100, expect: {summary: {pods: {Running: 3}}}}]}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {capacity: {cpu: 4, memory: 64Gi, pods: 110}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}
  selector: {matchLabels: {app: web}}
  replicas: 4
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: b}
spec: {selector: {matchLabels: {app: web}}, minAvailable: 3}
status: {disruptionsAllowed: 1, currentHealthy: 3, desiredHealthy: 3, expectedPods: 4}
