# The replicas that a ResourceBinding has been given take room before their pods exist, so Exact
# gives that member no more than fits.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: binding-grows}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - expect: {binding: default/web-deployment, state: Running, clusters: {east: 8, west: 8}}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: web-deployment}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: default, name: web}
  replicas: 16
  replicaRequirements: {resourceRequest: {cpu: 1}}
  clusters: [{name: east, replicas: 8}]
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
