# A WorkloadRebalancer schedules its workloads afresh, once, and goes after its time to live.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: rebalancer}
spec:
  include: [../parts/two-members.yaml]
  failoverAfter: never
  steps:
  - fail: cluster/east
  - {at: 1m, recover: cluster/east}
  - {at: 2m, expect: {binding: default/web-deployment, clusters: {west: 1}}}
  - apply:
      apiVersion: apps.karmada.io/v1alpha1
      kind: WorkloadRebalancer
      metadata: {name: home}
      spec:
        ttlSecondsAfterFinished: 60
        workloads: [{apiVersion: apps/v1, kind: Deployment, namespace: default, name: web}]
  - expect: {binding: default/web-deployment, state: Running, clusters: {east: 1}}
  - {at: 179s, patch: {target: workloadrebalancer/home, merge: {metadata: {labels: {a: b}}}}}
  - {at: 181s, delete: workloadrebalancer/home, refused: true}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    clusterAffinities:
    - {affinityName: first, clusterNames: [east]}
    - {affinityName: second, clusterNames: [west]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/arrive-at: 10s}}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
