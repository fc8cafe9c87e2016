# A pod's work begins when it is ready, and its template's time comes before its workload's.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: work-counts-from-readiness}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - expect: {binding: default/batch-job, state: Running, readyPods: 0, message: 0 of 1 pod ready}
  - {at: 44s, expect: {pod: default/batch-0, ready: false, message: gets ready at 45s}}
  - {at: 45s, expect: {pod: default/batch-0, ready: true}}
  - {at: 2m, expect: {binding: default/batch-job, state: Finished, finishedAt: 105}}
  - expect: {binding: default/own-job, state: Finished, finishedAt: 70}
  - {at: 1h, expect: {binding: default/stuck-job, state: Running, readyPods: 0}}
  - {patch: {target: job/stuck, merge: {metadata: {annotations: {berth.sim/ready-after: '0'}}}}}
  - {at: 61m, expect: {binding: default/stuck-job, state: Finished}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, annotations: {berth.sim/ready-after: 45s, berth.sim/run-for: 1m}}
spec:
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: own, annotations: {berth.sim/ready-after: 45s, berth.sim/run-for: 1m}}
spec:
  template:
    metadata: {labels: {app: own}, annotations: {berth.sim/ready-after: 10s}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: stuck, annotations: {berth.sim/ready-after: never, berth.sim/run-for: 1m}}
spec:
  template:
    metadata: {labels: {app: stuck}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
