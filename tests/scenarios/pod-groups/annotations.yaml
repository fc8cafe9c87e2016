# Fast admission takes all the quota for the first pod. An unretriable group ends with its pods.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: annotations}
spec:
  include: [../parts/team-queue.yaml]
  steps:
  - {at: 5s, expect: {binding: default/crew-podgroup, state: Scheduled, replicas: 3, readyPods: 1}}
  - {at: 5s, expect: {binding: default/rest-job, state: Pending}}
  - {at: 25s, expect: {binding: default/crew-podgroup, state: Running, readyPods: 3}}
  - {at: 30s, drain: node/main-0}
  - {at: 70s, expect: {binding: default/crew-podgroup, state: Scheduled, message: waiting for 3 replacement pods}}
  - {at: 70s, expect: {binding: default/once-podgroup, state: Failed, finishedAt: 60}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 32, memory: 64Gi}}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: a
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: crew}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "3", berth.sim/copies: 3, berth.sim/arrive-every: 10s, kueue.x-k8s.io/pod-group-fast-admission: "true"}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: b
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: once}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2", berth.sim/copies: 2, kueue.x-k8s.io/retriable-in-group: "false"}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: rest
  labels: {kueue.x-k8s.io/queue-name: team}
  annotations: {berth.sim/arrive-at: 1s}
spec:
  parallelism: 4
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
