# With a maxSurge, each node keeps its old pod until the new one is ready.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: surge}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, patch: {target: daemonset/agent, merge: {spec: {template: {spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}}}}}}
  - {at: 1m29s, expect: {binding: default/agent-daemonset, activePods: 3, readyPods: 2}}
  - {at: 1m30s, expect: {binding: default/agent-daemonset, activePods: 3, readyPods: 2}}
  - {at: 2m, expect: {binding: default/agent-daemonset, activePods: 2, readyPods: 2}}
  - expect: {pod: default/agent-3, node: main-1}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, annotations: {berth.sim/ready-after: 30s}}
spec:
  updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      terminationGracePeriodSeconds: 0
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
