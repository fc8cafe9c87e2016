# Nothing replaces a bare pod in a member that failed, until the member is given the pod again.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: bare-pod-returns}
spec:
  include: [../parts/two-members.yaml]
  failoverAfter: 5m
  steps:
  - {at: 1m, fail: cluster/east}
  - {at: 2m, recover: cluster/east}
  - expect: {binding: default/probe-pod, state: Scheduled, message: no owner}
  - {at: 3m, fail: cluster/east}
  - {at: 8m, expect: {binding: default/probe-pod, state: Running, clusters: {west: 1}}}
  - recover: cluster/east
  - expect: {binding: default/probe-pod, state: Running, clusters: {east: 1, west: 1}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: probe}
spec:
  resourceSelectors: [{apiVersion: v1, kind: Pod}]
---
apiVersion: v1
kind: Pod
metadata: {name: probe}
spec:
  containers: [{name: main, image: probe}]
