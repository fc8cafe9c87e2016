# While dispatch is paused, a member replaces pods from the template that it has.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: keeps-template}
spec:
  steps:
  - {at: 50, patch: {target: propagationpolicy/p, merge: {spec: {suspension: {dispatching: true}}}}}
  - patch:
      target: deployment/web
      merge:
        spec:
          template: {spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 4}}}]}}
  - {delete: pod/web-0}
  - {at: 100, expect: {summary: {pods: {Running: 1, Pending: 0}}}}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {capacity: {cpu: 2, memory: 64Gi, pods: 110}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: p}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}
  selector: {matchLabels: {app: web}}
  replicas: 1
