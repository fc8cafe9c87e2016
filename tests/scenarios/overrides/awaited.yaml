# A policy is not applied until its dependentOverrides are there.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: awaited}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - expect: {binding: default/web-deployment, state: Unmatched, message: the override policy canary}
  - at: 1m
    apply:
      apiVersion: policy.karmada.io/v1alpha1
      kind: OverridePolicy
      metadata: {name: canary}
      spec:
        resourceSelectors: [{apiVersion: v1, kind: ConfigMap}]
  - expect: {binding: default/web-deployment, state: Running, clusters: {east: 1, west: 1}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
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
