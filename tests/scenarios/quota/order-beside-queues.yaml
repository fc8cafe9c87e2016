# A head that cannot start does not lend its turn to a lower one in another queue.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: order-beside-queues}
spec:
  include: [../parts/admission.yaml]
  steps:
  - expect: {binding: default/plain-job, state: Running, startedAt: 0}
  - expect: {binding: default/cheap-job, state: Pending, evictions: 0}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: one}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 100}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: one}
spec: {clusterQueue: one}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: two}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 100}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: two}
spec: {clusterQueue: two}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: cheap
  labels: {kueue.x-k8s.io/queue-name: one}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: low
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: plain
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: mid
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: huge
  labels: {kueue.x-k8s.io/queue-name: two}
spec:
  template:
    spec:
      restartPolicy: Never
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 20}}}]
