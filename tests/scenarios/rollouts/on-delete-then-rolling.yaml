# A template that waited under OnDelete is rolled out when the strategy changes.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: on-delete-then-rolling}
spec:
  steps:
  - {at: 10, patch: {target: sts/web, merge: {spec: {template: {spec: {nodeSelector: {disk: none}}}}}}}
  - expect: {summary: {pods: {Running: 4}}}
  - {at: 20, patch: {target: sts/web, merge: {spec: {updateStrategy: {type: RollingUpdate}}}}}
  - expect: {pod: default/web-3, state: Terminating}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: a}
spec: {count: 3, template: {status: {capacity: {cpu: 8}}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: web}
spec:
  replicas: 4
  updateStrategy: {type: OnDelete}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 2}}}]}
