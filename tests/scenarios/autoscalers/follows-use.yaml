# Without `behavior` it at most doubles in a sync, ignores a tenth, and waits five minutes before it
# scales down.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: follows-use}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 15s, expect: {binding: web-deployment, replicas: 4}}
  - {at: 30s, expect: {binding: web-deployment, replicas: 8}}
  - {at: 45s, expect: {binding: web-deployment, replicas: 10}}
  - {at: 1h, patch: {target: deploy/web, merge: {metadata: {annotations: {berth.sim/cpu-used: 550m}}}}}
  - {at: 2h, expect: {binding: web-deployment, replicas: 10}}
  - {at: 2h, patch: {target: deploy/web, merge: {metadata: {annotations: {berth.sim/cpu-used: 100m}}}}}
  - {at: 2h4m59s, expect: {binding: web-deployment, replicas: 10}}
  - {at: 2h5m, expect: {binding: web-deployment, replicas: 2}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/cpu-used: 500m}}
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
  maxReplicas: 20
  targetCPUUtilizationPercentage: 50
