# A member that is paused in a rollout keeps the template that it was rolling to.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: in-a-rollout}
spec:
  steps:
  - at: 40
    patch:
      target: deployment/web
      merge:
        spec:
          template: {spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}}
  - {at: 50, patch: {target: propagationpolicy/p, merge: {spec: {suspension: {dispatching: true}}}}}
  - at: 50
    patch:
      target: deployment/web
      merge:
        spec:
          template: {spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 2}}}]}}
  - {at: 55, delete: pod/web-1}
  - at: 100
    apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: x, labels: {app: x}}
      spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 7}}}]}
  - {at: 100, expect: {pod: default/x, state: Running}}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {capacity: {cpu: 8, memory: 64Gi, pods: 110}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: p}
spec:
  resourceSelectors:
  - {apiVersion: apps/v1, kind: Deployment}
  - {apiVersion: apps/v1, kind: StatefulSet}
  - {apiVersion: apps/v1, kind: DaemonSet}
  - {apiVersion: batch/v1, kind: Job}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 4}}}]}
  selector: {matchLabels: {app: web}}
  replicas: 1
