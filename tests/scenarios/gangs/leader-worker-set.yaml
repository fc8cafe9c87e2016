# A LeaderWorkerSet makes a group anew when that loses a pod, rolls from its last group down, and
# drops its last groups first.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: leader-worker-set}
spec:
  steps:
  - {at: 100s, delete: pod/serve-worker-2}
  - {at: 100s, expect: {pod: default/serve-leader-1, state: Terminating}}
  - {at: 100s, expect: {pod: default/serve-worker-3, state: Terminating}}
  - {at: 100s, expect: {summary: {pods: {Running: 15}}}}
  - {at: 105s, expect: {summary: {pods: {Running: 18}}}}
  - {at: 150s, delete: pod/kept-worker-2}
  - {at: 150s, expect: {summary: {pods: {Running: 17}}}}
  - {at: 155s, expect: {pod: default/kept-worker-2, state: Running}}
  - {at: 200s, patch: {target: leaderworkerset/serve, merge: {spec: {leaderWorkerTemplate: {workerTemplate: {metadata: {labels: {version: two}}}}}}}}
  - {at: 200s, expect: {pod: default/serve-leader-2, state: Terminating}}
  - {at: 214s, expect: {pod: default/serve-leader-1, state: Running}}
  - {at: 215s, expect: {pod: default/serve-leader-1, state: Terminating}}
  - {at: 230s, expect: {pod: default/serve-leader-0, state: Terminating}}
  - {at: 245s, expect: {binding: default/serve-leaderworkerset, state: Running, readyPods: 9}}
  - {at: 300s, patch: {target: leaderworkerset/serve, merge: {spec: {replicas: 2}}}}
  - {at: 300s, expect: {pod: default/serve-worker-4, state: Terminating}}
  - {at: 300s, expect: {pod: default/serve-worker-3, state: Running}}
  - {at: 305s, expect: {summary: {pods: {Running: 15}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 32, memory: 64Gi}}}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: serve
  annotations: {berth.sim/ready-after: 10s}
spec:
  replicas: 3
  leaderWorkerTemplate:
    size: 3
    leaderTemplate: {spec: {terminationGracePeriodSeconds: 5, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
    workerTemplate: {spec: {terminationGracePeriodSeconds: 5, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: kept
  annotations: {berth.sim/ready-after: 10s}
spec:
  replicas: 3
  leaderWorkerTemplate:
    size: 3
    restartPolicy: None
    leaderTemplate: {spec: {terminationGracePeriodSeconds: 5, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
    workerTemplate: {spec: {terminationGracePeriodSeconds: 5, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
