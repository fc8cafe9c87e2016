# A budget that was loaded with a status follows its owner's replicas down.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: loaded-budget-scaled-down}
spec:
  steps:
  - {at: 60, patch: {target: replicaset/web, merge: {spec: {replicas: 2}}}}
  - {at: 120, drain: node/a}
  - {expect: {summary: {pods: {Terminating: 1}}}}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {capacity: {cpu: 8, memory: 64Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: b}
status: {capacity: {cpu: 8, memory: 64Gi, pods: 110}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web, uid: u-web}
spec:
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}
  selector: {matchLabels: {app: web}}
  replicas: 4
---
apiVersion: v1
kind: Pod
metadata:
  name: web-x0
  uid: u-web-x0
  labels: {app: web}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: u-web, controller: true}
spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}], nodeName: a}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-x1
  uid: u-web-x1
  labels: {app: web}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: u-web, controller: true}
spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}], nodeName: b}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-x2
  uid: u-web-x2
  labels: {app: web}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: u-web, controller: true}
spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}], nodeName: a}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-x3
  uid: u-web-x3
  labels: {app: web}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: u-web, controller: true}
spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}], nodeName: b}
status: {phase: Running}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, uid: b}
spec: {selector: {matchLabels: {app: web}}, maxUnavailable: 1}
status: {disruptionsAllowed: 1}
