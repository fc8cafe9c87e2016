# Under purgeMode Never a member stays barred, even one that was down and has recovered.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: application-of-down-member}
spec:
  include: [../parts/two-members.yaml]
  failoverAfter: never
  steps:
  - {at: 10s, fail: cluster/east}
  - {at: 5m, recover: cluster/east}
  - rebalance: default/web-deployment
  - expect: {binding: default/web-deployment, clusters: {west: 1}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  propagateDeps: true
  failover: {application: {decisionConditions: {tolerationSeconds: 60}, purgeMode: Never}}
  placement:
    clusterAffinities:
    - {affinityName: first, clusterNames: [east]}
    - {affinityName: second, clusterNames: [west]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/ready-after: 50s}}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
