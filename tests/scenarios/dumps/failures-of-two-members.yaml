# The failures that a dump gives a Job are shared by its members once, and stay shared.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: failures-of-two-members}
spec:
  failoverAfter: 5m
  steps:
  - at: 1m
    patch:
      target: job/work
      merge: {spec: {suspend: true}}
  - {at: 1m, expect: {binding: default/work-job, state: Suspended}}
  - at: 2m
    patch:
      target: job/work
      merge: {spec: {suspend: false}}
  - {at: 5m, fail: cluster/west}
  - {at: 20m, expect: {binding: default/work-job, state: Running, clusters: {east: 2}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, template: {status: {capacity: {cpu: 16, memory: 64Gi}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west}
spec: {cluster: west, template: {status: {capacity: {cpu: 16, memory: 64Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: all}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: Job}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
---
apiVersion: batch/v1
kind: Job
metadata: {name: work}
spec:
  parallelism: 2
  completions: 2
  backoffLimit: 3
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
status: {failed: 4}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: work-job}
spec:
  resource: {apiVersion: batch/v1, kind: Job, name: work, namespace: default}
  replicas: 2
  clusters: [{name: east, replicas: 1}, {name: west, replicas: 1}]
