# A Deployment that returns to its template keeps the pods that were made from it.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: rollback-keeps-pods}
spec:
  steps:
  - at: 60
    patch:
      target: deployment/web
      merge:
        spec:
          template: {spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 4}}}]}}
  - {expect: {summary: {pods: {Running: 2, Pending: 1}}}}
  - at: 120
    patch:
      target: deployment/web
      merge:
        spec:
          template: {spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}}
  - {expect: {summary: {pods: {Running: 2, Terminating: 0, Pending: 0}}}}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {capacity: {cpu: 3, memory: 64Gi, pods: 110}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}
  selector: {matchLabels: {app: web}}
  replicas: 2
