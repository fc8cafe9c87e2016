# Three equal nodes, and a scheduler that asks extender.py about them:
#
#   examples/extender/extender.py --repair main-0 --price main-1=9 --price main-2=2 &
#   berth run --allow-extenders examples/extender/fleet.yaml
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
extenders:
- urlPrefix: http://127.0.0.1:8888
  filterVerb: filter
  prioritizeVerb: prioritize
  weight: 5
  nodeCacheCapable: true
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 3
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: app}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: extender}
spec:
  steps:
  - expect: {pod: default/app, state: Running, node: main-2}
