# A workload that is ill everywhere moves for ever, and the run still ends.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: application-never-well}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - {at: 119s, expect: {binding: default/web-deployment, clusters: {east: 1}}}
  - {at: 120s, expect: {binding: default/web-deployment, clusters: {west: 1}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  propagateDeps: true
  failover: {application: {decisionConditions: {tolerationSeconds: 120}, purgeMode: Directly}}
  placement:
    spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/ready-after: never}}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
