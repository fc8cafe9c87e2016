# A change of scheduler settings gives waiting pods another try, and deleting the settings brings
# the defaults back.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: wake-pods}
spec:
  steps:
  - expect: {pod: default/early, state: Pending, message: Insufficient cpu}
  - at: 1m
    apply:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: scheduler}
      data: {policy.cfg: '{"kind": "Policy", "predicates": [{"name": "HostName"}]}'}
  - expect: {pod: default/early, node: main-0}
  - {at: 2m, delete: configmap/default/scheduler}
  - {at: 3m, expect: {pod: default/late, state: Pending, message: Insufficient cpu}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: early}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 5}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: late, annotations: {berth.sim/arrive-at: 3m}}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 5}}}]
