# A workload that gets well within its toleration stays, and its next illness counts afresh.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: application-recovers}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - {at: 1m, patch: {target: node/east-0, merge: {spec: {unschedulable: true}}}}
  - {delete: pod/web-0, cluster: east}
  - {at: 150s, patch: {target: node/east-0, merge: {spec: {unschedulable: false}}}}
  - {at: 160s, patch: {target: node/east-0, merge: {spec: {unschedulable: true}}}}
  - {delete: pod/web-1, cluster: east}
  - {at: 279s, expect: {binding: default/web-deployment, clusters: {east: 1}}}
  - {at: 280s, expect: {binding: default/web-deployment, clusters: {west: 1}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  propagateDeps: true
  failover: {application: {decisionConditions: {tolerationSeconds: 120}, purgeMode: Gracefully}}
  placement:
    clusterAffinities:
    - {affinityName: first, clusterNames: [east]}
    - {affinityName: second, clusterNames: [west]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
