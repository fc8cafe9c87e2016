# A binding that waits for a check gives up its room in a member that it may no longer use.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: toleration-ends-while-reserved}
spec:
  include: [../parts/two-members.yaml]
  failoverAfter: 5m
  steps:
  - at: 10s
    patch:
      target: cluster/east
      merge: {spec: {taints: [{key: special, effect: NoExecute}]}}
  - {at: 49s, expect: {binding: default/web-deployment, state: Admitting, clusters: {east: 1}}}
  - {at: 50s, expect: {binding: default/web-deployment, state: Admitting, clusters: {west: 1}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: all}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    clusterTolerations: [{key: special, operator: Exists, effect: NoExecute, tolerationSeconds: 40}]
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/admission-checks: budget}}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}
