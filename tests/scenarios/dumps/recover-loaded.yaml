# A member and a node that were not ready when they were loaded can recover. Other taints stay.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: recover-loaded}
spec:
  steps:
  - expect: {binding: default/web-deployment, state: Pending}
  - {at: 1m, recover: cluster/east}
  - expect: {binding: default/web-deployment, state: Scheduled, clusters: {east: 2}}
  - {at: 2m, recover: node/lost}
  - recover: node/reserved
  - expect: {summary: {pods: {Running: 1, Pending: 1}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
spec: {taints: [{key: cluster.karmada.io/not-ready, effect: NoSchedule}]}
status: {conditions: [{type: Ready, status: "False"}]}
---
apiVersion: v1
kind: Node
metadata: {name: lost}
spec:
  taints:
  - {key: node.kubernetes.io/unreachable, effect: NoSchedule}
  - {key: node.kubernetes.io/unreachable, effect: NoExecute}
status: {capacity: {cpu: 1, pods: 9}, conditions: [{type: Ready, status: Unknown}]}
---
apiVersion: v1
kind: Node
metadata: {name: reserved}
spec:
  taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}, {key: gpu, effect: NoSchedule}]
status: {capacity: {cpu: 1, pods: 9}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: all}
spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], placement: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]}
