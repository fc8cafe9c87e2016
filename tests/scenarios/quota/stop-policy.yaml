# Hold takes quota from who is only reserved; HoldAndDrain also from who runs. All return in order.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: stop-policy}
spec:
  include: [../parts/admission.yaml]
  steps:
  - {at: 1m, patch: {target: clusterqueue/team, merge: {spec: {stopPolicy: Hold}}}}
  - expect: {binding: default/runs-job, state: Running}
  - expect: {binding: default/reserved-job, state: Pending, message: ClusterQueue team is stopped}
  - at: 2m
    patch: {target: localqueue/default/team, merge: {spec: {stopPolicy: HoldAndDrain}}}
  - expect: {binding: default/runs-job, state: Pending, message: is stopped}
  - {at: 3m, patch: {target: clusterqueue/team, merge: {spec: {stopPolicy: None}}}}
  - expect: {summary: {bindings: {Pending: 2}, pods: {Running: 0}}}
  - {at: 4m, patch: {target: localqueue/default/team, merge: {spec: {stopPolicy: None}}}}
  - expect: {binding: default/runs-job, state: Running}
  - expect: {binding: default/reserved-job, state: Admitting, attempt: 2}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template:
    status: {capacity: {cpu: 8, memory: 64Gi}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: team}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors:
    - {name: plain, resources: [{name: cpu, nominalQuota: 8}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: team}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: runs
  labels: {kueue.x-k8s.io/queue-name: team}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: reserved
  labels: {kueue.x-k8s.io/queue-name: team}
  annotations: {berth.sim/admission-checks: provision}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
