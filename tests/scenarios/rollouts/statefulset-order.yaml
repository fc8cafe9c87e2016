# A StatefulSet makes a pod only when those before it run, replaces one under the same name once it
# has exited, and shrinks from the top, one at a time.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: statefulset-order}
spec:
  steps:
  - expect: {pod: default/db-2, state: Pending}
  - expect: {summary: {pods: {Running: 2, Pending: 1}}}
  - {at: 1m, expect: {binding: default/db-statefulset, state: Running}}
  - {at: 2m, delete: pod/default/db-1}
  - {at: 2m29s, expect: {pod: default/db-1, state: Terminating}}
  - expect: {summary: {pods: {Running: 3, Pending: 0}}}
  - {at: 2m30s, expect: {pod: default/db-1, state: Running}}
  - {at: 3m, patch: {target: statefulset/default/db, merge: {spec: {replicas: 2}}}}
  - expect: {pod: default/db-3, state: Terminating}
  - expect: {pod: default/db-2, state: Running}
  - {at: 3m30s, expect: {pod: default/db-2, state: Terminating}}
  - {at: 4m, expect: {summary: {pods: {Running: 2, Terminating: 0}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: more, annotations: {berth.sim/arrive-at: 1m}}
spec:
  count: 2
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 4
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
