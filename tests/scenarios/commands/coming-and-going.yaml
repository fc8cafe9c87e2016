# Objects arrive and go at their times, and a Namespace takes its own with it.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: coming-and-going}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - expect: {summary: {bindings: {Running: 2}}}
  - {at: 1m, expect: {summary: {bindings: {Running: 3}}}}
  - delete: namespace/shop
  - expect: {summary: {bindings: {Running: 2}, pods: {Terminating: 1}}}
  - {at: 5m, expect: {summary: {bindings: {Running: 0}, pods: {Terminating: 2}}}}
  - {at: 10m, expect: {summary: {pods: {Running: 0, Terminating: 0}}}}
  - {release: default/never-job, refused: true}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: wave, annotations: {berth.sim/copies: 2, berth.sim/arrive-every: 1m, berth.sim/delete-at: 5m}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: never, annotations: {berth.sim/arrive-at: 2m, berth.sim/delete-at: 2m}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
