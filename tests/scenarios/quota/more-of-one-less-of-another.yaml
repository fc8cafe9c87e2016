# Admitted again for memory, a binding keeps the cpu that its earlier pod still uses.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: more-of-one-less-of-another}
spec:
  steps:
  - at: 1m
    patch:
      target: replicaset/web
      merge:
        spec:
          template:
            spec:
              containers: [{name: main, image: app, resources: {requests: {cpu: 1, memory: 1Gi}}}]
  - {expect: {binding: default/web-replicaset, state: Running, attempt: 2}}
  - {expect: {binding: default/next-job, state: Pending}}
  - {delete: pod/web-0}
  - {at: 2m, expect: {binding: default/next-job, state: Running}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: plain}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: one}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory]
    flavors:
    - {name: plain, resources: [{name: cpu, nominalQuota: 4}, {name: memory, nominalQuota: 4Gi}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: one}
spec: {clusterQueue: one}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web, labels: {kueue.x-k8s.io/queue-name: one}}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: next, labels: {kueue.x-k8s.io/queue-name: one}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]
