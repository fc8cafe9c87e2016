# A daemon's waiting pod goes when its node no longer matches.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: waits-for-wrong-node}
spec:
  steps:
  - {at: 60, patch: {target: node/b, merge: {metadata: {labels: {g: null}}}}}
  - {expect: {summary: {pods: {Running: 1, Pending: 0}}}}
  - {expect: {binding: default/d-daemonset, state: Running}}
---
apiVersion: v1
kind: Node
metadata: {name: a, labels: {g: x}}
status: {capacity: {cpu: 8, memory: 64Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: b, labels: {g: x}}
status: {capacity: {cpu: 1, memory: 64Gi, pods: 110}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: d}
spec:
  template:
    metadata: {labels: {app: d}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 2}}}], nodeSelector: {g: x}}
  selector: {matchLabels: {app: d}}
