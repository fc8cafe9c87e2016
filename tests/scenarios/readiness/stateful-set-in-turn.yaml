# An ordered StatefulSet makes each pod once the one before has been ready for minReadySeconds.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: stateful-set-in-turn}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 19s, expect: {binding: default/db-statefulset, state: Scheduled, activePods: 1, message: waits for default/db-0 to be ready}}
  - {at: 29s, expect: {binding: default/db-statefulset, activePods: 1, message: to be available}}
  - {at: 30s, expect: {binding: default/db-statefulset, activePods: 2}}
  - {at: 1m, expect: {binding: default/db-statefulset, state: Running, activePods: 3, readyPods: 2}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, annotations: {berth.sim/ready-after: 20s}}
spec:
  replicas: 3
  minReadySeconds: 10
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
