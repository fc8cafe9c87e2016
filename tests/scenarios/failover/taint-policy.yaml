# Karmada notices a failure, and a recovery, after 30 s, and a shorter outage not at all. Its taint
# manager evicts one binding every 2 s. A toleration counts from when the taint came.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: taint-policy}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - {at: 10, fail: cluster/east}
  - expect: {binding: default/web-deployment, state: Scheduled, message: Karmada will notice at 40s}
  - {at: 39, recover: cluster/east}
  - {at: 100, expect: {binding: default/web-deployment, state: Running, clusters: {east: 1, west: 1}}}
  - fail: cluster/east
  - {at: 129, expect: {binding: default/api-deployment, clusters: {east: 1, west: 1}}}
  - {at: 130, expect: {binding: default/api-deployment, state: Running, clusters: {west: 2}}}
  - {at: 131, expect: {binding: default/web-deployment, clusters: {east: 1, west: 1}}}
  - {at: 132, expect: {binding: default/web-deployment, state: Running, clusters: {west: 2}}}
  - {at: 189, expect: {binding: default/agent-deployment, clusters: {east: 1, west: 1}}}
  - {at: 190, expect: {binding: default/agent-deployment, clusters: {west: 1}}}
  - {at: 300, recover: cluster/east}
  - {at: 329, expect: {binding: default/agent-deployment, clusters: {west: 1}}}
  - {at: 330, expect: {binding: default/agent-deployment, clusters: {east: 1, west: 1}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterTaintPolicy
metadata: {name: down}
spec:
  addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ['True']}]
  removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ['True']}]
  taints: [{key: down, effect: NoExecute}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: even}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: agent}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: agent}]
  placement:
    clusterTolerations: [{key: down, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  replicas: 2
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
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
metadata: {name: agent}
spec:
  replicas: 1
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
