# A workload that loses its policy stays as it was sent. A taint still evicts it, and nothing is
# placed again until another policy claims it.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: policy-is-lost}
spec:
  include: [../parts/two-members.yaml]
  failoverAfter: 1m
  steps:
  - {at: 1m, delete: propagationpolicy/even}
  - patch: {target: deployment/web, merge: {spec: {replicas: 6}}}
  - patch: {target: deployment/web, merge: {spec: {template: {metadata: {labels: {version: two}}}}}}
  - expect: {summary: {pods: {Running: 4, Terminating: 0}}}
  - {at: 2m, expect: {binding: default/web-deployment, state: Running, policy: null, replicas: 4}}
  - expect: {binding: default/web-deployment, clusters: {east: 2, west: 2}, message: do not reach its members}
  - fail: cluster/east
  - {at: 3m, expect: {binding: default/web-deployment, state: Pending, clusters: {west: 2}}}
  - expect: {binding: default/web-deployment, message: not scheduled again}
  - {at: 5m, expect: {binding: default/web-deployment, state: Running, policy: later, clusters: {west: 6}}}
  - expect: {summary: {pods: {Running: 6, Terminating: 2}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: even}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: later, annotations: {berth.sim/arrive-at: 5m}}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
