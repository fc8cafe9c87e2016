# A PropagationPolicy waits for an OverridePolicy, even with one member and a cluster-wide namesake.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: awaited-by-sole-member}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - expect: {binding: default/web-deployment, state: Unmatched, message: policy canary}
  - delete: propagationpolicy/web
  - expect: {binding: default/web-deployment, state: Running}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  dependentOverrides: [canary]
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterOverridePolicy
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
