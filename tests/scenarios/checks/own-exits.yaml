# A StatefulSet keeps its planned room until the old pods have given up their names.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: own-exits}
spec:
  include: [../parts/admission.yaml, ../parts/two-nodes.yaml]
  steps:
  - check: {binding: default/db-statefulset, name: provision, state: Ready}
  - {at: 1m, check: {binding: default/db-statefulset, name: provision, state: Retry}}
  - {at: 2m, check: {binding: default/db-statefulset, name: provision, state: Ready}}
  - {at: 3m, expect: {binding: default/db-statefulset, state: Admitting, message: 1 pod to exit}}
  - {at: 6m, expect: {binding: default/db-statefulset, state: Running}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
  annotations: {berth.sim/admission-checks: provision}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      terminationGracePeriodSeconds: 300
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
