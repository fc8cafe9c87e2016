# SelectorSpread keeps apart the pods of a Service and those of a ReplicationController, though the
# other score prefers the big node.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: selector-spread}
spec:
  steps:
  - expect: {pod: default/front-0, node: big-0}
  - expect: {pod: default/front-1, node: small-0}
  - expect: {pod: default/old-0, node: big-0}
  - expect: {pod: default/old-1, node: small-0}
  - expect: {pod: default/loose-1, node: big-0}
---
apiVersion: v1
kind: Policy
priorities:
- {name: SelectorSpreadPriority, weight: 1}
- {name: LeastRequestedPriority, weight: 1}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: big}
spec:
  count: 1
  template: {status: {capacity: {cpu: 64, memory: 256Gi}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: small}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: v1
kind: Service
metadata: {name: front}
spec: {selector: {app: front}, ports: [{port: 80}]}
---
apiVersion: v1
kind: Pod
metadata: {name: front, labels: {app: front}, annotations: {berth.sim/copies: 2}}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: ReplicationController
metadata: {name: old}
spec:
  replicas: 2
  selector: {app: old}
  template:
    metadata: {labels: {app: old}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: loose, labels: {app: loose}, annotations: {berth.sim/copies: 2}}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
