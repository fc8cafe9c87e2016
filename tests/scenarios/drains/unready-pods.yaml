# Pods that are not ready under IfHealthyBudget, and a budget that has too few healthy ones.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: unready-pods}
spec:
  steps:
  - {at: 1m, drain: node/main-0}
  - expect: {binding: default/web-deployment, message: PodDisruptionBudget}
  - {at: 2m, expect: {summary: {pods: {Running: 2, Terminating: 0}}}}
  # Once both are ready, one may go.
  - {at: 5m, expect: {summary: {pods: {Running: 1, Terminating: 1}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 4, memory: 16Gi}}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {selector: {matchLabels: {app: web}}, minAvailable: 1, unhealthyPodEvictionPolicy: IfHealthyBudget}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/ready-after: 5m}}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
