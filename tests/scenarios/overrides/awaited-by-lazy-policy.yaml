# A lazy policy takes a workload that came or changed while it waited for an override, and no other.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: awaited-by-lazy-policy}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - expect: {binding: default/web-deployment, state: Unmatched, message: the override policy canary}
  - at: 1m
    apply: &canary
      apiVersion: policy.karmada.io/v1alpha1
      kind: OverridePolicy
      metadata: {name: canary}
      spec:
        resourceSelectors: [{apiVersion: v1, kind: ConfigMap}]
  - expect: {binding: default/web-deployment, state: Running, clusters: {east: 1}}
  - {at: 2m, delete: overridepolicy/canary}
  - patch:
      target: propagationpolicy/lazy
      merge: {spec: {placement: {clusterAffinity: {clusterNames: [west]}}}}
  - {at: 3m, apply: *canary}
  - expect: {binding: default/web-deployment, state: Running, clusters: {east: 1}}
  - {at: 4m, delete: overridepolicy/canary}
  - patch: {target: deployment/web, merge: {spec: {replicas: 2}}}
  - expect: {binding: default/web-deployment, clusters: {east: 1}}
  - {at: 5m, apply: *canary}
  - expect: {binding: default/web-deployment, state: Running, clusters: {west: 2}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: lazy}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    clusterAffinity: {clusterNames: [east]}
  activationPreference: Lazy
  dependentOverrides: [canary]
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
