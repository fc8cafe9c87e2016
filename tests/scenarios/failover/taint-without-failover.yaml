# As in a default Karmada, a NoExecute taint keeps new replicas away and evicts none.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: taint-without-failover}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - {at: 1m, patch: {target: cluster/east, merge: {spec: {taints: [{key: down, effect: NoExecute}]}}}}
  - {at: 1h, expect: {binding: default/web-deployment, state: Running, clusters: {east: 1, west: 1}}}
  - expect: {binding: default/late-deployment, clusters: {west: 2}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: even}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: late, annotations: {berth.sim/arrive-at: 2m}}
spec:
  replicas: 2
  selector: {matchLabels: {app: late}}
  template:
    metadata: {labels: {app: late}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
