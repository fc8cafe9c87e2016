# The node's storage keeps evicting the pods of `serve`. As its third group starts, the second is
# made anew under another flavor, and takes the room that was planned for the third.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: unplanned-pod-ends-the-plan}
spec:
  until: 321s
  controllers: [{check: slow, after: 100s}, {check: unanswered, after: 1h}]
  steps:
  - {at: 320s, expect: {binding: default/held-job, state: Admitting}}
  - {at: 320s, expect: {pod: default/serve-worker-2, state: Pending}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {template: {status: {capacity: {cpu: 8, memory: 16Gi, ephemeral-storage: 10Gi}}}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: first}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: second}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: team}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, pods]
    flavors:
    - {name: first, resources: [{name: cpu, nominalQuota: 8}, {name: pods, nominalQuota: 3}]}
    - {name: second, resources: [{name: cpu, nominalQuota: 8}, {name: pods, nominalQuota: 20}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: team}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 100}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: held
  annotations: {berth.sim/admission-checks: unanswered, berth.sim/arrive-at: 230s}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 6}}}]
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: serve
  labels: {kueue.x-k8s.io/queue-name: team}
  annotations:
    berth.sim/admission-checks: slow
    berth.sim/storage-used: 4Gi
    berth.sim/ready-after: 5s
    berth.sim/arrive-at: 20s
spec:
  replicas: 3
  leaderWorkerTemplate:
    size: 2
    leaderTemplate:
      spec:
        priorityClassName: high
        terminationGracePeriodSeconds: 10
        containers: [{name: main, image: app}]
    workerTemplate:
      spec:
        terminationGracePeriodSeconds: 0
        containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
