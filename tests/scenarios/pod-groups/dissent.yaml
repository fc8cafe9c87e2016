# Pods that disagree form no workload until that is mended. Of too many, the newest are deleted.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: dissent}
spec:
  include: [../parts/team-queue.yaml]
  steps:
  - {at: 5s, expect: {binding: default/crew-podgroup, state: Pending, message: "pods a-0 and odd give different totals for their group: 2 and 3"}}
  - {at: 10s, delete: pod/odd}
  - {at: 10s, expect: {binding: default/crew-podgroup, state: Running, replicas: 2, arrivedAt: 10}}
  - {at: 10s, delete: pod/a-2, refused: true}
  - {at: 20s, expect: {binding: default/other-podgroup, state: Pending, message: name different queues}}
  - {at: 30s, patch: {target: pod/astray, merge: {metadata: {labels: {kueue.x-k8s.io/queue-name: team}}}}}
  - {at: 30s, expect: {binding: default/other-podgroup, state: Running}}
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
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2", berth.sim/copies: 3}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: odd
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: crew}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "3"}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: b
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: other}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2"}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: astray
  labels: {kueue.x-k8s.io/queue-name: elsewhere, kueue.x-k8s.io/pod-group-name: other}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2"}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
