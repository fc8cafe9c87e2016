# With bindingPreemption unset, only a binding that names checks of its own evicts for room.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: only-the-annotated}
spec:
  include: [../parts/admission.yaml, ../parts/two-members.yaml]
  controllers: [{check: provision}]
  steps:
  - {at: 2m, expect: {binding: default/train-job, state: Pending}}
  - expect: {binding: default/web-deployment, state: Running, evictions: 0}
  - patch: {target: job/train, merge: {metadata: {annotations: {berth.sim/admission-checks: provision}}}}
  - {at: 3m, expect: {binding: default/train-job, state: Running}}
  - expect: {binding: default/web-deployment, state: Pending, evictions: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 16
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: train, annotations: {berth.sim/arrive-at: 1m}}
spec:
  parallelism: 1
  template:
    spec:
      restartPolicy: Never
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
