# A binding that no longer asks to grow has the checks that it passed for what it has.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: growth-is-abandoned}
spec:
  include: [../parts/admission.yaml, ../parts/two-members.yaml]
  steps:
  - check: {binding: default/web-deployment, name: provision, state: Ready}
  - {at: 1m, patch: {target: deployment/web, merge: {spec: {replicas: 4}}}}
  - expect: {binding: default/web-deployment, state: Admitting, checks: {provision: Pending}}
  - {at: 2m, patch: {target: deployment/web, merge: {spec: {replicas: 2}}}}
  - expect: {binding: default/web-deployment, state: Running, checks: {provision: Ready}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/admission-checks: provision}}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
