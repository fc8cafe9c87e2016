# Without its override a binding gets no change of its workload, but it still fails over.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: awaited-again}
spec:
  include: [../parts/two-members.yaml]
  failoverAfter: 1m
  steps:
  - {at: 1m, delete: overridepolicy/canary}
  - patch: {target: deployment/web, merge: {spec: {replicas: 2}}}
  - expect: {binding: default/web-deployment, clusters: {east: 1}, message: policy canary}
  - fail: cluster/east
  - {at: 2m, expect: {binding: default/web-deployment, state: Running, clusters: {west: 1}}}
  - apply: {apiVersion: policy.karmada.io/v1alpha1, kind: OverridePolicy, metadata: {name: canary}, spec: {}}
  - expect: {binding: default/web-deployment, state: Running, clusters: {west: 2}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  dependentOverrides: [canary]
  placement:
    clusterAffinities:
    - {affinityName: first, clusterNames: [east]}
    - {affinityName: second, clusterNames: [west]}
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: canary}
spec:
  overrideRules: []
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
