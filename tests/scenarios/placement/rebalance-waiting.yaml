# Replicas that wait for a node are no room of their member: under Exact, a fresh pass moves them
# all.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: rebalance-waiting}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - {at: 1m, fail: node/east-0, outOfService: true}
  - expect: {binding: default/web-deployment, state: Scheduled, clusters: {east: 2, west: 2}}
  - rebalance: default/web-deployment
  - expect: {binding: default/web-deployment, state: Running, clusters: {west: 4}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement: {replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}}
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
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
