# Daemons on nodes that no longer match go at once, whatever the strategy.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: selector-narrows}
spec:
  steps:
  - at: 60
    patch: {target: daemonset/d, merge: {spec: {template: {spec: {nodeSelector: {g: x}}}}}}
  - {expect: {summary: {pods: {Running: 1}}}}
---
apiVersion: v1
kind: Node
metadata: {name: a, labels: {g: x}}
status: {capacity: {cpu: 8, memory: 64Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: b}
status: {capacity: {cpu: 8, memory: 64Gi, pods: 110}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: d}
spec:
  template:
    metadata: {labels: {app: d}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}
  selector: {matchLabels: {app: d}}
  updateStrategy: {type: OnDelete}
