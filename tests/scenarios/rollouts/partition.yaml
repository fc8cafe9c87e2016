# Below its partition a StatefulSet keeps its template, for replacements too.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: partition}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, patch: {target: statefulset/db, merge: {spec: {template: {spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50}}}]}}}}}}
  - expect: {pod: default/db-2, state: Pending}
  - delete: pod/db-0
  - expect: {pod: default/db-0, state: Running}
  - expect: {summary: {pods: {Running: 2, Pending: 1}}}
  - {patch: {target: statefulset/db, merge: {spec: {updateStrategy: {rollingUpdate: {partition: 0}}}}}}
  - delete: pod/db-0
  - expect: {pod: default/db-0, state: Pending}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 3
  podManagementPolicy: Parallel
  updateStrategy: {rollingUpdate: {partition: 2}}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      terminationGracePeriodSeconds: 0
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
