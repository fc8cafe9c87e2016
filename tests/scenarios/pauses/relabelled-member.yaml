# A paused member does not get the override that a new label brings it.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: relabelled-member}
spec:
  steps:
  - at: 1m
    patch:
      target: propagationpolicy/all
      merge: {spec: {suspension: {dispatching: true}}}
  - at: 2m
    patch:
      target: cluster/east
      merge: {metadata: {labels: {size: large}}}
  - {at: 3m, delete: pod/web-0}
  - {at: 3m, expect: {pod: default/web-1, state: Running}}
  - at: 4m
    patch:
      target: propagationpolicy/all
      merge: {spec: {suspension: null}}
  - {at: 4m, expect: {pod: default/web-2, state: Pending}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, template: {status: {capacity: {cpu: 2, memory: 64Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: all}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    replicaScheduling: {replicaSchedulingType: Duplicated}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: change}
spec:
  overrideRules:
  - targetCluster: {labelSelector: {matchLabels: {size: large}}}
    overriders:
      plaintext: [{operator: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 3}]
