# A DaemonSet's pod is never evicted from a dead node, and there uses up maxUnavailable.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: rollout-and-dead-node}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, fail: node/main-1}
  - {at: 1h, expect: {pod: default/agent-1, state: Lost, message: tolerates}}
  - {patch: {target: daemonset/agent, merge: {spec: {template: {spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}}}}}}
  - {at: 2h, expect: {pod: default/agent-0, state: Running}}
  - expect: {pod: default/agent-1, state: Terminating}
  - recover: node/main-1
  - {at: 3h, expect: {pod: default/agent-3, state: Running, node: main-0}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
