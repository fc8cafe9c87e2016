# A lazy policy, and a change of one, reach a workload only when that changes.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: lazy-policy}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - {at: 1m, expect: {binding: default/web-deployment, state: Unmatched}}
  - patch: {target: deployment/web, merge: {spec: {replicas: 2}}}
  - expect: {binding: default/web-deployment, state: Running, clusters: {east: 2}}
  - at: 2m
    patch:
      target: propagationpolicy/lazy
      merge: {spec: {placement: {clusterAffinity: {clusterNames: [west]}}}}
  - {at: 3m, expect: {binding: default/web-deployment, policy: lazy, clusters: {east: 2}}}
  - {at: 4m, patch: {target: deployment/web, merge: {spec: {replicas: 3}}}}
  - expect: {binding: default/web-deployment, state: Running, clusters: {west: 3}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: lazy, annotations: {berth.sim/arrive-at: 1m}}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    clusterAffinity: {clusterNames: [east]}
  activationPreference: Lazy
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
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
