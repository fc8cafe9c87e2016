# A paused member does not get an override that comes later, and replaces its pods as they were.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: override-waits}
spec:
  steps:
  - at: 30s
    patch:
      target: propagationpolicy/all
      merge: {spec: {suspension: {dispatching: true}}}
  - {at: 2m, delete: pod/web-0}
  - {at: 2m, expect: {pod: default/web-1, state: Running}}
  - at: 3m
    patch:
      target: propagationpolicy/all
      merge: {spec: {suspension: null}}
  - {at: 3m, delete: pod/web-1}
  - {at: 3m, expect: {pod: default/web-2, state: Pending}}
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
  resourceSelectors: [{apiVersion: apps/v1, kind: ReplicaSet}]
  placement:
    replicaScheduling: {replicaSchedulingType: Duplicated}
---
apiVersion: apps/v1
kind: ReplicaSet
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
metadata: {name: change, annotations: {berth.sim/arrive-at: 1m}}
spec:
  overrideRules:
  - targetCluster: {clusterNames: [east]}
    overriders:
      plaintext: [{operator: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 3}]
