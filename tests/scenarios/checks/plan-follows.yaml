# A plan is redone when its member is ruled out, or when its pods would come out otherwise.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: plan-follows}
spec:
  include: [../parts/admission.yaml, ../parts/two-members.yaml]
  steps:
  - {at: 1m, expect: {binding: default/train-job, state: Admitting, victims: [default/etl-job]}}
  - {at: 2m, patch: {target: cluster/east, merge: {spec: {taints: [{key: old, effect: NoSchedule}]}}}}
  - expect: {binding: default/train-job, attempt: 2, clusters: {west: 1}, victims: [default/api-job]}
  - at: 3m
    apply:
      apiVersion: v1
      kind: LimitRange
      metadata: {name: large}
      spec: {limits: [{type: Container, defaultRequest: {memory: 100Gi}}]}
  - expect: {binding: default/train-job, state: Pending, victims: []}
  - expect: {summary: {pods: {Running: 2}, preemption: {victims: 0}}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: etl
  labels: {berth.sim/cluster: east}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: low
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: api
  labels: {berth.sim/cluster: west}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: mid
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  annotations: {berth.sim/arrive-at: 1m, berth.sim/admission-checks: provision}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
