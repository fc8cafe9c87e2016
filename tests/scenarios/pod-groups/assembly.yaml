# A group gets its age from its last pod, so a Job that came after its first is ahead of it.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: assembly}
spec:
  include: [../parts/team-queue.yaml]
  steps:
  - {at: 5s, expect: {binding: default/crew-podgroup, state: Pending, message: waiting for 2 more of its 3 pods}}
  - {at: 25s, expect: {binding: default/crew-podgroup, state: Pending, message: waiting for 1 more of its 3 pods}}
  - {at: 105s, expect: {binding: default/between-job, state: Running}}
  - {at: 105s, expect: {binding: default/crew-podgroup, state: Pending, arrivedAt: 40, replicas: 3}}
  - {at: 205s, expect: {binding: default/crew-podgroup, state: Running, startedAt: 200}}
  - {at: 205s, expect: {pod: default/worker-1, state: Running}}
  - {at: 290s, expect: {binding: default/crew-podgroup, state: Finished, finishedAt: 290}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 32, memory: 64Gi}}}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: before
  labels: {kueue.x-k8s.io/queue-name: team}
  annotations: {berth.sim/run-for: 100s}
spec:
  parallelism: 8
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: between
  labels: {kueue.x-k8s.io/queue-name: team}
  annotations: {berth.sim/arrive-at: 10s, berth.sim/run-for: 100s}
spec:
  parallelism: 6
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: v1
kind: Pod
metadata:
  name: worker
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: crew}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "3", berth.sim/copies: 2, berth.sim/arrive-every: 20s, berth.sim/run-for: 90s}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: v1
kind: Pod
metadata:
  generateName: driver-
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: crew}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "3", berth.sim/arrive-at: 40s, berth.sim/run-for: 60s}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}
