# Replicas sent to a member that has only a summary are counted against it, and run at once.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: summary-only}
spec:
  steps:
  - expect: {binding: default/first-deployment, state: Running, clusters: {east: 2, west: 4}}
  - expect: {binding: default/second-deployment, state: Pending, message: replicas 3 are not}
  - {at: 1m, patch: {target: deployment/default/first, merge: {spec: {replicas: 3}}}}
  - {at: 2m, expect: {binding: default/second-deployment, state: Running}}
  - {at: 3m, patch: {target: deployment/default/second, merge: {spec: {replicas: 8}}}}
  - expect: {binding: default/second-deployment, state: Pending}
  - at: 4m
    patch: {target: cluster/east, merge: {status: {resourceSummary: {allocated: null}}}}
  - expect: {binding: default/second-deployment, state: Running}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
status: {resourceSummary: {allocatable: {cpu: 6, pods: 110}, allocated: {cpu: 3, pods: 1}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west}
status: {resourceSummary: {allocatable: {cpu: 6, pods: 110}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: all}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: first}
spec:
  replicas: 6
  selector: {matchLabels: {app: first}}
  template:
    metadata: {labels: {app: first}}
    spec:
      containers: [{name: main, image: first, resources: {requests: {cpu: 1}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: second}
spec:
  replicas: 5
  selector: {matchLabels: {app: second}}
  template:
    metadata: {labels: {app: second}}
    spec:
      containers: [{name: main, image: second, resources: {requests: {cpu: 1}}}]
