# Until larger pods are admitted, one is replaced as it was. Undoing the change restarts nothing.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: larger-replacement}
spec:
  include: [../parts/admission.yaml]
  steps:
  - check: {binding: default/web-deployment, name: provision, state: Ready}
  - {at: 1m, patch: {target: deployment/web, merge: {spec: {template: {spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}}}}}}
  - delete: pod/web-0
  - {at: 2m, expect: {binding: default/web-deployment, state: Admitting, attempt: 2}}
  - expect: {summary: {pods: {Running: 2, Pending: 0}}}
  - expect: {pod: default/web-2, state: Running}
  - patch: {target: deployment/web, merge: {spec: {template: {spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}}}}
  - {at: 5m, expect: {binding: default/web-deployment, state: Running, attempt: 2}}
  - expect: {pod: default/web-1, state: Running}
  - expect: {pod: default/web-2, state: Running}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 3, memory: 64Gi}}}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations: {berth.sim/admission-checks: provision}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
