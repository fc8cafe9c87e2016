# Pods that are made from the template below a partition are charged at their own size.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: partition-makes-larger-pods}
spec:
  steps:
  - {at: 10, patch: {target: sts/web, merge: {spec: {replicas: 0}}}}
  - at: 100
    patch:
      target: clusterqueue/q
      merge:
        spec:
          resourceGroups:
          - {coveredResources: [cpu], flavors: [{name: f, resources: [{name: cpu, nominalQuota: 3}]}]}
  - at: 110
    patch:
      target: sts/web
      merge:
        spec:
          replicas: 1
          template: {spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}}
  - {at: 200, expect: {binding: default/web-statefulset, state: Pending, activePods: 0}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: a}
spec: {count: 3, template: {status: {capacity: {cpu: 8}}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: web, labels: {kueue.x-k8s.io/queue-name: q}}
spec:
  replicas: 1
  updateStrategy: {rollingUpdate: {partition: 9}}
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 4}}}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: f}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: q}
spec:
  namespaceSelector: {}
  resourceGroups:
  - {coveredResources: [cpu], flavors: [{name: f, resources: [{name: cpu, nominalQuota: 4}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: q}
spec: {clusterQueue: q}
