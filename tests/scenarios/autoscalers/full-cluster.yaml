# Pods that find no node use nothing, so the autoscaler does not run away to its maximum.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: full-cluster}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1h, expect: {binding: web-deployment, replicas: 12}}
  - {at: 1h, expect: {summary: {pods: {Running: 8, Pending: 4}}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/cpu-used: 12}}
spec:
  replicas: 6
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 100
  metrics:
  - {type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 1}}}
