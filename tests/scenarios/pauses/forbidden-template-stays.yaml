# A paused member gets no new template, even if it would now refuse the old one.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: forbidden-template-stays}
spec:
  steps:
  - at: 1m
    patch:
      target: propagationpolicy/all
      merge: {spec: {suspension: {dispatching: true}}}
  - at: 2m
    patch:
      target: deployment/web
      merge:
        spec:
          template: {spec: {containers: [{name: main, image: v2, resources: {requests: {cpu: 3}}}]}}
  - {at: 3m, expect: {pod: default/web-0, state: Running}}
  - {at: 3m, expect: {pod: default/web-1, state: Running}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, template: {status: {capacity: {cpu: 16, memory: 64Gi}}}}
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
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: least, annotations: {berth.sim/arrive-at: 30s}}
spec: {limits: [{type: Container, min: {cpu: 2}}]}
