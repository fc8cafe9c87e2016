# A dump's pod that runs and is not ready stays so, and its replacement does not. A pending one gets
# ready as a new pod does.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: unready-pods}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - expect: {binding: default/db-statefulset, state: Running, readyPods: 1}
  - {at: 1h, expect: {binding: default/db-statefulset, readyPods: 2}}
  - delete: pod/db-0
  - {at: 2h, expect: {binding: default/db-statefulset, readyPods: 3}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, uid: db, annotations: {berth.sim/ready-after: 1m}}
spec:
  replicas: 3
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: db-0
  uid: db-0
  labels: {app: db}
  ownerReferences: [{kind: StatefulSet, name: db, controller: true}]
spec: {nodeName: main-0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
status: {phase: Running, conditions: [{type: Ready, status: 'False'}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: db-1
  uid: db-1
  labels: {app: db}
  ownerReferences: [{kind: StatefulSet, name: db, controller: true}]
spec: {nodeName: main-0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
status: {phase: Pending, conditions: [{type: Ready, status: 'False'}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: db-2
  uid: db-2
  labels: {app: db}
  ownerReferences: [{kind: StatefulSet, name: db, controller: true}]
spec: {nodeName: main-1, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
status: {phase: Running}
