# A StatefulSet goes on to its updateRevision, and a DaemonSet to the revision of the pods that are
# like its template.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: revisions-roll-on}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - expect: {pod: default/db-0, state: Terminating}
  - expect: {pod: default/db-1, state: Running}
  - expect: {pod: default/agent-a, state: Running}
  - expect: {pod: default/agent-b, state: Terminating}
  - {at: 1m, expect: {summary: {pods: {Running: 4, Terminating: 0}}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, uid: db}
spec:
  replicas: 2
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
status: {updateRevision: db-new}
---
apiVersion: v1
kind: Pod
metadata:
  name: db-0
  uid: db-0
  labels: {app: db, controller-revision-hash: db-old}
  ownerReferences: [{kind: StatefulSet, name: db, controller: true}]
spec: {nodeName: main-0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  name: db-1
  uid: db-1
  labels: {app: db, controller-revision-hash: db-new}
  ownerReferences: [{kind: StatefulSet, name: db, controller: true}]
spec: {nodeName: main-1, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
status: {phase: Running}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, uid: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: agent-a
  uid: agent-a
  labels: {app: agent, controller-revision-hash: new}
  ownerReferences: [{kind: DaemonSet, name: agent, controller: true}]
spec: {nodeName: main-0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  name: agent-b
  uid: agent-b
  labels: {app: agent, controller-revision-hash: old}
  ownerReferences: [{kind: DaemonSet, name: agent, controller: true}]
spec: {nodeName: main-1, containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}
status: {phase: Running}
