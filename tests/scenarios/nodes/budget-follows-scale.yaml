# A budget expects fewer pods once their owner is scaled down, though no pod comes or goes.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: budget-follows-scale}
spec:
  steps:
  - {at: 1m, drain: node/only}
  - expect: {pod: default/db-0, state: Running}
  - expect: {pod: default/db-1, state: Pending}
  - {at: 2m, patch: {target: statefulset/db, merge: {spec: {replicas: 2}}}}
  - {at: 130s, expect: {pod: default/db-0, state: Terminating}}
---
apiVersion: v1
kind: Node
metadata: {name: only}
status: {capacity: {cpu: 1, memory: 4Gi, pods: 9}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 5
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: main, image: db, resources: {requests: {cpu: 1}}}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: db}
spec: {maxUnavailable: 2, selector: {matchLabels: {app: db}}}
