# A member in Pull mode becomes Unknown, after 40 s. A policy that comes in an outage acts at once,
# and may remove a taint that the Cluster came with.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: taint-policy-comes-late}
spec:
  steps:
  - expect: {binding: default/web-deployment, clusters: {east: 1}}
  - {at: 10, expect: {binding: default/web-deployment, clusters: {east: 1, west: 1}}}
  - fail: cluster/east
  - {at: 49, expect: {binding: default/web-deployment, message: Karmada will notice at 50s}}
  - {at: 59, expect: {binding: default/web-deployment, clusters: {east: 1, west: 1}}}
  - {at: 60, expect: {binding: default/web-deployment, clusters: {west: 1}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
spec: {syncMode: Pull}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west}
spec: {taints: [{key: down, effect: NoExecute}]}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, template: {status: {capacity: {cpu: 4}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west}
spec: {cluster: west, template: {status: {capacity: {cpu: 4}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterTaintPolicy
metadata: {name: if-false, annotations: {berth.sim/arrive-at: 10s}}
spec:
  addOnConditions: [{conditionType: Ready, operator: In, statusValues: ['False']}]
  removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ['True']}]
  taints: [{key: down, effect: NoExecute}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterTaintPolicy
metadata: {name: if-unknown, annotations: {berth.sim/arrive-at: 1m}}
spec:
  addOnConditions: [{conditionType: Ready, operator: In, statusValues: [Unknown]}]
  taints: [{key: down, effect: NoExecute}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: everywhere}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    replicaScheduling: {replicaSchedulingType: Duplicated}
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
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
