# A binding whose toleration has run out stays off the member for as long as the taint is there,
# also when it has nowhere else to go.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: toleration-spent}
spec:
  include: [../parts/two-members.yaml]
  failoverAfter: 5m
  steps:
  - at: 1m
    patch: {target: cluster/east, merge: {spec: {taints: [{key: repair, effect: NoExecute}]}}}
  - {at: 119s, expect: {binding: default/web-deployment, state: Running, clusters: {east: 2}}}
  - {at: 2m, expect: {binding: default/web-deployment, state: Pending, message: of eviction}}
  - {at: 1h, expect: {summary: {pods: {Running: 0}}}}
  - patch: {target: cluster/east, merge: {spec: {taints: null}}}
  - expect: {binding: default/web-deployment, state: Running, clusters: {east: 2}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    clusterAffinity: {clusterNames: [east]}
    clusterTolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
