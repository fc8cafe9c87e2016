# A dump in the middle of a rollout goes on with it, and its owners react to later changes.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: adoption}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - expect: {summary: {bindings: {Running: 3}, pods: {Running: 4, Terminating: 1}}}
  - expect: {pod: default/web-old-a, state: Terminating}
  - expect: {binding: default/web-deployment, replicas: 1, priority: 7, arrivedAt: -61}
  - {at: 1m, delete: pod/db-0}
  - delete: pod/agent-b
  - expect: {summary: {pods: {Running: 2, Terminating: 2, Pending: 0}}}
  - {at: 2m, expect: {pod: default/db-0, state: Running}}
  - expect: {pod: default/agent-0, node: main-1}
  - delete: replicaset/web-old
  - {at: 3m, expect: {summary: {pods: {Running: 4}}}}
  - delete: deployment/web
  - {at: 4m, expect: {summary: {pods: {Running: 3, Terminating: 0}}}}
  - {delete: replicaset/web-new, refused: true}
---
apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, uid: u1, creationTimestamp: "2026-01-01T00:00:00Z"}
  spec: &web
    replicas: 1
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: {priorityClassName: inferred, containers: &main [{name: main, image: app}]}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: web-old
    uid: u2
    ownerReferences: &of-web [{kind: Deployment, name: web, controller: true}]
  spec:
    <<: *web
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: older}]}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web-new, uid: u3, ownerReferences: *of-web}, spec: *web}
- apiVersion: v1
  kind: Pod
  metadata: {name: web-old-a, uid: u4, ownerReferences: [{kind: ReplicaSet, name: web-old, controller: true}]}
  spec: &web-pod {nodeName: main-0, priorityClassName: inferred, priority: 7, containers: *main}
  status: &running {phase: Running, startTime: "2026-01-01T00:01:00Z"}
- apiVersion: v1
  kind: Pod
  metadata: {name: web-new-a, uid: u5, ownerReferences: [{kind: ReplicaSet, name: web-new, controller: true}]}
  spec: *web-pod
  status: *running
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db, uid: u6}
  spec:
    selector: {matchLabels: {app: db}}
    template: {metadata: {labels: {app: db}}, spec: {containers: *main}}
- apiVersion: v1
  kind: Pod
  metadata: {name: db-0, uid: u7, ownerReferences: [{kind: StatefulSet, name: db, controller: true}]}
  spec: {nodeName: main-1, containers: *main}
  status: *running
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent, uid: u8}
  spec:
    selector: {matchLabels: {app: agent}}
    template: {metadata: {labels: {app: agent}}, spec: {containers: *main}}
- apiVersion: v1
  kind: Pod
  metadata: {name: agent-a, uid: u9, ownerReferences: &of-agent [{kind: DaemonSet, name: agent, controller: true}]}
  spec: {nodeName: main-0, containers: *main}
  status: *running
- apiVersion: v1
  kind: Pod
  metadata: {name: agent-b, uid: u10, ownerReferences: *of-agent}
  spec: {nodeName: main-1, containers: *main}
  status: *running
