# A DaemonSet's pod that comes nominated for a node which has one already is deleted at once.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: nominated-twin}
spec:
  steps:
  - {at: 1m, expect: {summary: {pods: {Running: 1, Pending: 0, Terminating: 0}}}}
---
apiVersion: v1
kind: Node
metadata: {name: only}
status: {capacity: {cpu: 4, pods: 9}}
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
  name: agent-twin
  labels: {app: agent}
  annotations: {berth.sim/arrive-at: 1m}
  ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, controller: true}]
spec: {containers: [{name: main, image: agent}]}
status: {phase: Pending, nominatedNodeName: only}
