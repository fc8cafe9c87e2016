# A member goes on with a rollout that it was sent before the pause.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: rollout-goes-on}
spec:
  steps:
  - at: 1m
    patch:
      target: deployment/web
      merge:
        spec:
          template: {spec: {containers: [{name: main, image: v2, resources: {requests: {cpu: 1}}}]}}
  - at: 70s
    patch:
      target: propagationpolicy/all
      merge: {spec: {suspension: {dispatching: true}}}
  - {at: 2m, expect: {pod: default/web-3, state: Running}}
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
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    replicaScheduling: {replicaSchedulingType: Duplicated}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
