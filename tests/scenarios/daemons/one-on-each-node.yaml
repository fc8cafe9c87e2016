# A DaemonSet has a pod on each node that it selects and tolerates, cordoned ones too, and follows
# nodes as they come, change and go.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: one-on-each-node}
spec:
  steps:
  - expect: {summary: {pods: {Running: 2, Pending: 0}}}
  - {at: 1m, expect: {pod: default/agent-2, state: Running, node: late-0}}
  - {at: 2m, patch: {target: node/tainted-0, merge: {spec: {taints: null}}}}
  - expect: {pod: default/agent-3, state: Running, node: tainted-0}
  - {at: 3m, patch: {target: node/main-0, merge: {metadata: {labels: {kubernetes.io/os: windows}}}}}
  - {at: 4m, expect: {summary: {pods: {Running: 3, Pending: 0, Terminating: 0}}}}
  - delete: node/late-0
  - {at: 5m, expect: {summary: {pods: {Running: 2, Pending: 0}}}}
  - expect: {binding: default/agent-daemonset, state: Running}
  # A pod that does not fit waits for its own node, however empty the others are.
  - {at: 6m, expect: {pod: default/agent-4, state: Pending, message: Insufficient cpu}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: cordoned}
spec:
  count: 1
  template:
    spec: {unschedulable: true}
    status: {capacity: {cpu: 4, memory: 16Gi}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: tainted}
spec:
  count: 1
  template:
    spec: {taints: [{key: special, effect: NoSchedule}]}
    status: {capacity: {cpu: 4, memory: 16Gi}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: late, annotations: {berth.sim/arrive-at: 1m}}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: tiny, annotations: {berth.sim/arrive-at: 6m}}
spec:
  count: 1
  template: {status: {capacity: {cpu: 500m}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      nodeSelector: {kubernetes.io/os: linux}
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
