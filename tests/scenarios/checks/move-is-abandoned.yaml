# A move that needed a victim finds free room after all, and the checks that it had passed stand.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: move-is-abandoned}
spec:
  include: [../parts/admission.yaml, ../parts/two-members.yaml]
  failoverAfter: 0s
  steps:
  - check: {binding: default/web-deployment, name: provision, state: Ready}
  - {at: 1m, fail: cluster/east}
  - expect: {binding: default/web-deployment, state: Admitting, checks: {provision: Pending}}
  - {at: 2m, recover: cluster/east}
  - rebalance: default/web-deployment
  - expect: {binding: default/web-deployment, state: Running, clusters: {east: 8}, checks: {provision: Ready}}
  - expect: {binding: default/filler-deployment, state: Running, evictions: 0}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/admission-checks: provision}}
spec:
  replicas: 8
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: filler}
spec:
  replicas: 8
  selector: {matchLabels: {app: filler}}
  template:
    metadata: {labels: {app: filler}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
