# A waiting binding reserves room that is being vacated as soon as it has someone to evict.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: first-victim-arrives}
spec:
  controllers: [{check: quick, after: 0s}]
  steps:
  - {at: 10s, delete: deployment/old}
  - {at: 15s, expect: {binding: default/web-deployment, state: Pending}}
  - {at: 20s, expect: {binding: default/web-deployment, state: Admitting}}
  - {at: 1m, expect: {binding: default/web-deployment, state: Running}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: low}
value: 1
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: mid}
value: 2
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 3
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, template: {status: {capacity: {cpu: 2, memory: 64Gi}}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: old, annotations: {berth.sim/arrive-at: 0s}}
spec:
  replicas: 1
  selector: {matchLabels: {app: old}}
  template:
    metadata: {labels: {app: old}}
    spec:
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/arrive-at: 1s, berth.sim/admission-checks: quick}}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      priorityClassName: mid
      containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: small, annotations: {berth.sim/arrive-at: 20s}}
spec:
  replicas: 1
  selector: {matchLabels: {app: small}}
  template:
    metadata: {labels: {app: small}}
    spec:
      priorityClassName: low
      containers: [{name: main, image: app, resources: {requests: {cpu: 0}}}]
