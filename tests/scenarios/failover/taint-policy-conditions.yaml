# A policy goes by any condition of the members that it targets, and one that is absent fails NotIn
# too. Its taint outlasts it, until the Cluster's taints are written anew.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: taint-policy-conditions}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - expect: {binding: default/web-deployment, clusters: {east: 1, west: 1}}
  - patch: {target: cluster/east, merge: {status: {conditions: [{type: Ready, status: 'True'}, {type: Network, status: 'False'}]}}}
  - expect: {binding: default/web-deployment, clusters: {west: 1}}
  - patch: {target: cluster/east, merge: {status: {conditions: [{type: Ready, status: 'True'}, {type: Network, status: 'Unknown'}]}}}
  - expect: {binding: default/web-deployment, clusters: {west: 1}}
  - patch: {target: cluster/east, merge: {status: {conditions: [{type: Ready, status: 'True'}, {type: Network, status: 'True'}]}}}
  - {at: 1m, expect: {binding: default/web-deployment, clusters: {east: 1, west: 1}}}
  - patch: {target: cluster/west, merge: {status: {conditions: [{type: Ready, status: 'True'}, {type: Network, status: 'False'}]}}}
  - expect: {binding: default/web-deployment, clusters: {east: 1, west: 1}}
  - patch: {target: cluster/east, merge: {status: {conditions: [{type: Ready, status: 'True'}, {type: Network, status: 'False'}]}}}
  - {at: 2m, delete: clustertaintpolicy/network}
  - patch: {target: cluster/east, merge: {status: {conditions: [{type: Ready, status: 'True'}, {type: Network, status: 'True'}]}}}
  - expect: {binding: default/web-deployment, clusters: {west: 1}}
  - patch: {target: cluster/east, merge: {spec: {taints: []}}}
  - expect: {binding: default/web-deployment, clusters: {east: 1, west: 1}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterTaintPolicy
metadata: {name: network}
spec:
  targetClusters: {clusterNames: [east]}
  addOnConditions: [{conditionType: Network, operator: NotIn, statusValues: ['True']}]
  removeOnConditions: [{conditionType: Network, operator: In, statusValues: ['True']}]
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
