# A DaemonSet's pod is tied to one node and names another, whose kubelet refuses it. No trace of it
# is left when the nodes are deleted.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: refused-by-another-node}
spec:
  steps:
  - {at: 10s, delete: node/main-3}
  - {at: 61s, batch: [{delete: node/main-0}, {delete: node/main-1}, {delete: node/main-2}]}
  - expect: {summary: {pods: {Running: 0, Pending: 0, Succeeded: 1}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 4, template: {status: {capacity: {cpu: 4}}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec: {containers: [{name: main, image: agent}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: agent-stray
  labels: {app: agent}
  annotations: {berth.sim/arrive-at: 1m}
  ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, controller: true}]
spec:
  nodeName: main-1
  containers: [{name: main, image: agent}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchFields: [{key: metadata.name, operator: In, values: [main-0]}]
---
apiVersion: v1
kind: Pod
metadata: {name: done, annotations: {berth.sim/run-for: 1s}}
spec: {nodeName: main-2, containers: [{name: main, image: app}]}
