# A FederatedHPA counts the pods of all members, and each member of a duplicated workload gets the
# replicas.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: federated}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - {at: 10m, expect: {binding: web-deployment, clusters: {east: 5, west: 5}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/cpu-used: 800m}}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 100m}}}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement: {}
---
apiVersion: autoscaling.karmada.io/v1alpha1
kind: FederatedHPA
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 20
