# A victim that has left the planned room is no victim any more.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: victim-moves}
spec:
  include: [../parts/admission.yaml]
  steps:
  - {at: 10s, expect: {binding: default/train-job, victims: [default/etl-deployment]}}
  - {at: 20s, apply: {apiVersion: v1, kind: Node, metadata: {name: new}, status: {capacity: {cpu: 4, memory: 8Gi, pods: 10}}}}
  - delete: pod/default/etl-0
  - {at: 50s, expect: {binding: default/train-job, state: Admitting, victims: []}}
  - check: {binding: default/train-job, name: provision, state: Ready}
  - expect: {binding: default/train-job, state: Running}
  - expect: {binding: default/etl-deployment, state: Running, evictions: 0}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: etl
spec:
  selector: {matchLabels: {app: etl}}
  template:
    metadata: {labels: {app: etl}}
    spec:
      priorityClassName: low
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  annotations: {berth.sim/arrive-at: 10s, berth.sim/admission-checks: provision}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
