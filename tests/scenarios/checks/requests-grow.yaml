# A binding under checks is admitted again when its pods ask for more, and only then.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: requests-grow}
spec:
  include: [../parts/admission.yaml]
  steps:
  - check: {binding: default/web-deployment, name: provision, state: Ready}
  - {at: 1m, patch: {target: deployment/web, merge: {spec: {template: {spec: {containers: [{name: main, image: new, resources: {requests: {cpu: 2}}}]}}}}}}
  - expect: {binding: default/web-deployment, state: Running, attempt: 1}
  - {at: 2m, patch: {target: deployment/web, merge: {spec: {template: {spec: {containers: [{name: main, image: new, resources: {requests: {cpu: 4}}}]}}}}}}
  - expect: {binding: default/web-deployment, state: Admitting, attempt: 2}
  - {at: 3m, expect: {pod: default/web-1, state: Running}}
  - check: {binding: default/web-deployment, name: provision, state: Ready}
  - expect: {pod: default/web-2, state: Running}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations: {berth.sim/admission-checks: provision}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
