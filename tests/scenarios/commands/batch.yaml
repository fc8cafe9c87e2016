# Each part of a batch is checked against what the earlier ones leave; then all or none are done.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: batch}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - at: 1m
    batch: [{release: default/held-job}, {release: default/none-job}]
    refused: true
  - expect: {binding: default/held-job, state: Suspended}
  - {batch: [{delete: job/held}, {release: default/held-job}], refused: true}
  - {batch: [{finish: default/held-job}, {suspend: default/held-job}], refused: true}
  - batch:
    - apply:
        apiVersion: v1
        kind: Pod
        metadata: {name: new}
        spec: {priorityClassName: urgent, containers: [{name: main, image: app}]}
    refused: true
  - batch:
    - apply: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 9}
    - apply:
        apiVersion: v1
        kind: Pod
        metadata: {name: new}
        spec: {priorityClassName: urgent, containers: [{name: main, image: app}]}
    - suspend: default/new-pod
    - patch: {target: pod/new, merge: {metadata: {labels: {seen: "yes"}}}}
  - expect: {binding: default/new-pod, state: Suspended, priority: 9}
  - patch: {target: binding/default/held-job, merge: {spec: {suspension: {scheduling: false}}}}
  - expect: {binding: default/held-job, state: Running}
  - {patch: {target: binding/default/held-job, merge: {spec: {suspension: {scheduling: true}}}}, refused: true}
  - {patch: {target: binding/default/held-job, merge: {spec: {replicas: 2}}}, refused: true}
  - {delete: binding/default/held-job, refused: true}
  - {patch: {target: job/held, merge: {metadata: {name: other}}}, refused: true}
---
apiVersion: batch/v1
kind: Job
metadata: {name: held, annotations: {berth.sim/suspend: "true"}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
