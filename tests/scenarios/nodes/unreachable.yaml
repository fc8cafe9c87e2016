# Kubernetes notices a dead node after 50 s, and until then may give it more pods. A recovered node
# starts its pods again, from the beginning.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: unreachable}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, fail: node/main-0}
  - expect: {pod: default/batch-0, state: Lost, ready: false, message: yet to notice}
  - expect: {binding: default/batch-job, state: Scheduled, readyPods: 0, message: is lost}
  - {at: 70s, expect: {pod: default/web-0, state: Lost, node: main-0}}
  - {at: 110s, expect: {pod: default/batch-0, message: evicted at 6m50s}}
  - {at: 3m, recover: node/main-0}
  - expect: {pod: default/web-0, state: Running, ready: true}
  - {at: 1h, expect: {binding: default/batch-job, state: Finished, finishedAt: 300}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, annotations: {berth.sim/run-for: 2m}}
spec:
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/arrive-at: 70s}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector: {kubernetes.io/hostname: main-0}
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
