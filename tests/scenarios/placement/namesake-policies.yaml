# Of two members' policies of one name, the first member's claims, whatever is changed later.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: namesake-policies}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - expect: {binding: default/web-deployment, clusters: {east: 1}}
  - {at: 1m, patch: {target: propagationpolicy/local, merge: {metadata: {labels: {a: b}}}}, cluster: west}
  - expect: {binding: default/web-deployment, clusters: {east: 1}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: local, labels: {berth.sim/cluster: west}}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement: {clusterAffinity: {clusterNames: [west]}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: local, labels: {berth.sim/cluster: east}}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement: {clusterAffinity: {clusterNames: [east]}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
