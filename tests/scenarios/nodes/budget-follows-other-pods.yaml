# An owner that is scaled to 0 counts for a budget with the pods that it still has, even those that
# the budget does not cover. So the exit of one of those may let a drain go on.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: budget-follows-other-pods}
spec:
  steps:
  - at: 1m
    patch:
      target: statefulset/db
      merge: {spec: {template: {metadata: {labels: {version: new}}, spec: {nodeSelector: {pool: b}}}}}
  - {at: 5m, drain: node/a-0}
  - {at: 6m, patch: {target: statefulset/db, merge: {spec: {replicas: 0}}}}
  - expect: {pod: default/db-0, state: Running}
  - {at: 6m31s, expect: {pod: default/db-0, state: Terminating}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: a}
spec: {count: 1, template: {metadata: {labels: {pool: a}}, status: {capacity: {cpu: 4}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: b}
spec: {count: 1, template: {metadata: {labels: {pool: b}}, status: {capacity: {cpu: 4}}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 4
  selector: {matchLabels: {app: db}}
  updateStrategy: {rollingUpdate: {partition: 2}}
  template:
    metadata: {labels: {app: db, version: old}}
    spec: {nodeSelector: {pool: a}, containers: [{name: main, image: db}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: old}
spec: {selector: {matchLabels: {version: old}}, maxUnavailable: 1}
