# Pods that are larger than their template stay charged as they are.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: larger-pods-keep-quota}
spec:
  steps:
  - at: 50
    patch:
      target: statefulset/db
      merge:
        spec:
          template: {spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}}
  - {at: 60, expect: {binding: default/j-job, state: Pending}}
  - {at: 70, patch: {target: statefulset/db, merge: {spec: {replicas: 3}}}}
  - {at: 200, expect: {binding: default/j-job, state: Pending}}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {capacity: {cpu: 32, memory: 64Gi, pods: 110}}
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
  - {coveredResources: [cpu], flavors: [{name: f, resources: [{name: cpu, nominalQuota: 8}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: q}
spec: {clusterQueue: q}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, labels: {kueue.x-k8s.io/queue-name: q}}
spec:
  template:
    metadata: {labels: {app: db}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 2}}}]}
  selector: {matchLabels: {app: db}}
  replicas: 4
  updateStrategy: {type: OnDelete}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: j
  labels: {kueue.x-k8s.io/queue-name: q}
  annotations: {berth.sim/arrive-at: '10'}
spec:
  template:
    metadata: {labels: {app: j}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 5}}}], restartPolicy: Never}
  parallelism: 1
  completions: 1
