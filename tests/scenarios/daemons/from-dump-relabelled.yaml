# The template says where daemons belong, not a loaded pod's own affinity.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: from-dump-relabelled}
spec:
  steps:
  - {at: 60, patch: {target: node/a, merge: {metadata: {labels: {g: null}}}}}
  - {expect: {summary: {pods: {Running: 0}}}}
---
apiVersion: v1
kind: Node
metadata: {name: a, labels: {g: x}}
status: {capacity: {cpu: 8, memory: 64Gi, pods: 110}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: d, uid: u-d}
spec:
  template:
    metadata: {labels: {app: d}}
    spec:
      containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: g, operator: Exists}]}]
  selector: {matchLabels: {app: d}}
---
apiVersion: v1
kind: Pod
metadata:
  name: d-x
  uid: u-d-x
  labels: {app: d}
  ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: d, uid: u-d, controller: true}]
spec:
  containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a]}]}]
  nodeName: a
status: {phase: Running}
