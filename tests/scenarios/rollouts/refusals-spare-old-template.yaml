# While a node refuses each pod of a new template, a lost old pod is still replaced.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: refusals-spare-old-template}
spec:
  steps:
  - at: 10
    patch:
      target: deployment/web
      merge: {spec: {template: {spec: {nodeName: a-1, nodeSelector: {disk: none}}}}}
  - {at: 1000, fail: node/a-0, outOfService: true}
  - {at: 1400, expect: {summary: {pods: {Running: 3}}}}
  until: 1400
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: a}
spec: {count: 3, template: {status: {capacity: {cpu: 8}}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 2}}}]}
