# Evicted pods are deleted. The group is admitted again, and holds its quota for replacements.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: eviction}
spec:
  include: [../parts/team-queue.yaml]
  steps:
  - {at: 5s, expect: {binding: default/crew-podgroup, state: Running}}
  - {at: 50s, expect: {binding: default/crew-podgroup, state: Pending, evictions: 1, message: waiting for 2 replacement pods}}
  - {at: 110s, expect: {binding: default/crew-podgroup, state: Scheduled, evictions: 1, message: waiting for 2 replacement pods}}
  - {at: 130s, expect: {pod: default/again-0, state: Running}}
  - {at: 130s, expect: {binding: default/crew-podgroup, state: Scheduled, message: waiting for 1 replacement pod}}
  - {at: 150s, expect: {binding: default/crew-podgroup, state: Running, evictions: 1, readyPods: 2}}
  - {at: 150s, expect: {binding: default/later-job, state: Pending}}
  - {at: 170s, delete: pod/again-2, refused: true}
  - {at: 180s, finish: default/crew-podgroup}
  - {at: 180s, expect: {binding: default/later-job, state: Running}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 32, memory: 64Gi}}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: first
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: crew}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2", berth.sim/copies: 2}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: urgent
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/priority-class: high}
  annotations: {berth.sim/arrive-at: 10s, berth.sim/run-for: 60s}
spec:
  parallelism: 8
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: later
  labels: {kueue.x-k8s.io/queue-name: team}
  annotations: {berth.sim/arrive-at: 20s}
spec:
  parallelism: 5
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: v1
kind: Pod
metadata:
  name: again
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: crew}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2", berth.sim/copies: 3, berth.sim/arrive-at: 120s, berth.sim/arrive-every: 20s}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}
