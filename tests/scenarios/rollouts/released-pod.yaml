# A pod that leaves its owner's selector runs on by itself. A StatefulSet can replace it only when
# its name is free.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: released-pod}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {patch: {target: pod/web-0, merge: {metadata: {labels: {app: debug}}}}}
  - {patch: {target: pod/db-0, merge: {metadata: {labels: {app: debug}}}}}
  - expect: {pod: default/web-0, state: Running, binding: default/web-0-pod}
  - expect: {pod: default/web-1, state: Running}
  - expect: {binding: default/db-statefulset, state: Scheduled, message: is taken}
  - delete: deployment/web
  - delete: pod/db-0
  - {at: 1m, expect: {pod: default/web-0, state: Running}}
  - expect: {pod: default/db-0, state: Running, binding: default/db-statefulset}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
