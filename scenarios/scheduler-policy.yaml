# Scheduler settings come from a ConfigMap, as the older Policy or as a KubeSchedulerConfiguration,
# and a change holds from the next decision. A bad one is refused, and the old one stays.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: scheduler-policy}
spec:
  steps:
  - expect: {pod: default/packed, node: main-1}
  - at: 1m
    refused: true
    patch:
      target: configmap/kube-system/scheduler
      merge: {data: {policy.cfg: '{"kind": "Policy", "priorities": [{"name": "Best", "weight": 1}]}'}}
  - at: 2m
    expect: {pod: default/still-packed, node: main-1}
  - at: 3m
    patch:
      target: configmap/kube-system/scheduler
      merge:
        data:
          policy.cfg: null
          config.yaml: |
            apiVersion: kubescheduler.config.k8s.io/v1
            kind: KubeSchedulerConfiguration
            profiles:
            - pluginConfig:
              - {name: NodeResourcesFit, args: {scoringStrategy: {type: LeastAllocated}}}
  - at: 4m
    expect: {pod: default/spread, node: main-0}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: scheduler, namespace: kube-system}
data:
  policy.cfg: |
    {"kind": "Policy", "apiVersion": "v1",
     "predicates": [{"name": "GeneralPredicates"}],
     "priorities": [{"name": "MostRequestedPriority", "weight": 1}]}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 2
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: first}
spec:
  nodeName: main-1
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: packed}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: still-packed, annotations: {berth.sim/arrive-at: 2m}}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: spread, annotations: {berth.sim/arrive-at: 4m}}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
