# A paused Deployment scales and replaces pods from its old template, also from none, and rolls when
# it is resumed. One that is born paused has no pods.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: paused}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - expect: {binding: default/asleep-deployment, state: Scheduled, activePods: 0, message: paused}
  - {at: 1m, patch: {target: deployment/web, merge: {spec: {paused: true}}}}
  - {patch: {target: deployment/web, merge: {spec: {template: {spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50}}}]}}}}}}
  - {patch: {target: deployment/web, merge: {spec: {replicas: 0}}}}
  - {patch: {target: deployment/web, merge: {spec: {replicas: 4}}}}
  - delete: pod/web-2
  - expect: {summary: {pods: {Running: 4, Pending: 0}}}
  - {patch: {target: deployment/web, merge: {spec: {paused: false}}}}
  - expect: {summary: {pods: {Running: 3, Pending: 2}}}
  - {patch: {target: deployment/asleep, merge: {spec: {paused: false}}}}
  - expect: {binding: default/asleep-deployment, state: Running}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 0
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: asleep}
spec:
  paused: true
  selector: {matchLabels: {app: asleep}}
  template:
    metadata: {labels: {app: asleep}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
