# Ill health counts only while the policy asks for failover.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: application-asked-again}
spec:
  include: [../parts/two-members.yaml]
  until: 15m
  steps:
  - {at: 10s, patch: {target: propagationpolicy/web, merge: {spec: {failover: null}}}}
  - at: 10m
    patch: {target: propagationpolicy/web, merge: {spec: {failover: {application: {}}}}}
  - {at: 899s, expect: {binding: default/web-deployment, clusters: {east: 1}}}
  - {at: 900s, expect: {binding: default/web-deployment, clusters: {west: 1}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  propagateDeps: true
  failover: {application: {decisionConditions: {tolerationSeconds: 60}, purgeMode: Gracefully}}
  placement:
    clusterAffinities:
    - {affinityName: first, clusterNames: [east]}
    - {affinityName: second, clusterNames: [west]}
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
