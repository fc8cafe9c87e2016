# Without a use, an autoscaler only keeps its bounds: at once on arrival, and then at its next sync.
# It leaves a target with no replicas alone.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: bounds}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 0s, expect: {binding: web-deployment, replicas: 3}}
  - {at: 20s, patch: {target: deploy/web, merge: {spec: {replicas: 9}}}}
  - {at: 29s, expect: {binding: web-deployment, replicas: 9}}
  - {at: 30s, expect: {binding: web-deployment, replicas: 5}}
  - {at: 1m, patch: {target: deploy/web, merge: {spec: {replicas: 0}}}}
  - {at: 1h, expect: {binding: web-deployment, replicas: 0}}
  - {at: 1h, delete: hpa/web}
  - {at: 1h, patch: {target: deploy/web, merge: {spec: {replicas: 1}}}}
  - {at: 2h, expect: {binding: web-deployment, replicas: 1}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 100m}}}]
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 3
  maxReplicas: 5
