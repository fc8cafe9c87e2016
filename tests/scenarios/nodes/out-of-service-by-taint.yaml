# The taint out-of-service frees a StatefulSet, as the step does.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: out-of-service-by-taint}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, fail: node/main-0}
  - {at: 1h, expect: {binding: default/db-statefulset, state: Scheduled, message: until that recovers}}
  - {patch: {target: node/main-0, merge: {spec: {taints: [{key: node.kubernetes.io/out-of-service, effect: NoExecute}]}}}}
  - expect: {pod: default/db-0, state: Running, node: main-1}
  - {recover: node/main-0, outOfService: true, refused: true}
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
