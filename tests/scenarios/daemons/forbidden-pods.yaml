# A DaemonSet whose pods cannot be made is not Running.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: forbidden-pods}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - expect: {binding: default/agent-daemonset, state: Scheduled, message: forbidden}
  - delete: limitrange/small
  - expect: {binding: default/agent-daemonset, state: Running}
---
apiVersion: v1
kind: LimitRange
metadata: {name: small}
spec: {limits: [{type: Container, max: {cpu: 500m}}]}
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
