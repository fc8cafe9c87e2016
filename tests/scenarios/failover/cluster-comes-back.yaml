# A member that is deleted and made again takes its workload back at once.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: cluster-comes-back}
spec:
  steps:
  - {at: 1m, delete: cluster/a}
  - at: 2m
    apply:
      apiVersion: cluster.karmada.io/v1alpha1
      kind: Cluster
      metadata: {name: a}
      status: {resourceSummary: {allocatable: {cpu: 8, pods: 110}}}
  - expect: {binding: default/web-deployment, state: Running, clusters: {a: 1}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: a}
status: {resourceSummary: {allocatable: {cpu: 8, pods: 110}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: p}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}
