# Replicas that were admitted fail over, though growth beyond them waits for quota.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: growth-waits-behind}
spec:
  include: [../parts/two-members.yaml]
  failoverAfter: 1m
  steps:
  - {at: 1m, patch: {target: deployment/web, merge: {spec: {replicas: 6}}}}
  - fail: cluster/east
  - {at: 2m, expect: {binding: default/web-deployment, state: Pending, replicas: 6, clusters: {west: 4}}}
  - expect: {binding: default/web-deployment, message: insufficient unused quota}
  - expect: {summary: {pods: {Running: 4}}}
  - {at: 3m, patch: {target: deployment/web, merge: {spec: {replicas: 5}}}}
  - expect: {binding: default/web-deployment, state: Running, clusters: {west: 5}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: plain}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: team}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 5}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: team}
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
metadata: {name: web, labels: {kueue.x-k8s.io/queue-name: team}}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
