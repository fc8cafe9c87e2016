# A pod keeps its role and its gates are its own. A finished group makes way for a new one.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: changes}
spec:
  include: [../parts/team-queue.yaml]
  steps:
  - {at: 5s, expect: {binding: default/crew-podgroup, state: Gated, gates: [example.com/hold]}}
  - {at: 10s, patch: {target: pod/a-0, merge: {spec: {tolerations: [{key: spot, operator: Exists}]}}}}
  - {at: 20s, patch: {target: pod/held, merge: {spec: {schedulingGates: []}}}}
  - {at: 20s, expect: {binding: default/crew-podgroup, state: Running, readyPods: 3}}
  - {at: 30s, patch: {target: pod/a-1, merge: {metadata: {annotations: {berth.sim/run-for: 40s}}}}}
  - {at: 60s, expect: {binding: default/crew-podgroup, state: Finished, finishedAt: 60}}
  - {at: 100s, expect: {binding: default/crew-podgroup, state: Running, replicas: 1, arrivedAt: 100}}
  - {at: 110s, delete: namespace/default}
  - {at: 110s, finish: default/crew-podgroup, refused: true}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 32, memory: 64Gi}}}}
---
apiVersion: v1
kind: Namespace
metadata: {name: default}
---
apiVersion: v1
kind: Pod
metadata:
  name: a
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: crew}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "3", berth.sim/copies: 2}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: held
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: crew}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "3"}
spec: {schedulingGates: [{name: example.com/hold}], containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: next
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: crew}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "1", berth.sim/arrive-at: 100s}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
