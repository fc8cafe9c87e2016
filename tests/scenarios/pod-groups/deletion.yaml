# A deleted pod leaves a place for one of its role. A group goes with its binding or its last pod.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: deletion}
spec:
  include: [../parts/team-queue.yaml]
  steps:
  - {at: 10s, delete: pod/a-0}
  - {at: 15s, expect: {binding: default/crew-podgroup, state: Scheduled, message: waiting for 1 replacement pod}}
  - {at: 25s, expect: {binding: default/crew-podgroup, state: Scheduled, message: waiting for 1 replacement pod}}
  - {at: 35s, expect: {binding: default/crew-podgroup, state: Running, readyPods: 2}}
  - {at: 50s, delete: resourcebinding/crew-podgroup}
  - {at: 51s, expect: {pod: default/a-1, state: Terminating}}
  - {at: 51s, finish: default/crew-podgroup, refused: true}
  - {at: 90s, delete: pod/unlike, refused: true}
  - {at: 100s, delete: pod/b-0}
  - {at: 100s, delete: pod/b-1}
  - {at: 100s, finish: default/other-podgroup, refused: true}
  - {at: 150s, expect: {binding: default/all-job, state: Running, startedAt: 130}}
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
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2", berth.sim/copies: 2}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: unlike
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: crew}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2", berth.sim/arrive-at: 20s}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: like
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: crew}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2", berth.sim/arrive-at: 30s}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: b
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: other}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2", berth.sim/copies: 2}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: all
  labels: {kueue.x-k8s.io/queue-name: team}
  annotations: {berth.sim/arrive-at: 60s}
spec:
  parallelism: 8
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
