# Gates that a member drops are no way past checks or quota, and do not come back with an upgrade.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: dropped-gates}
spec:
  include: [../parts/admission.yaml]
  steps:
  - expect: {binding: default/checked-job, state: Admitting, gates: []}
  - expect: {binding: default/queued-job, state: Pending, message: insufficient quota}
  - expect: {binding: default/plain-job, state: Running}
  - {at: 1m, check: {binding: default/checked-job, name: provision, state: Ready}}
  - expect: {binding: default/checked-job, state: Running}
  - {at: 2m, patch: {target: cluster/old, merge: {status: {kubernetesVersion: v1.34.0}}}}
  - rebalance: default/plain-job
  - expect: {binding: default/plain-job, state: Running}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: old}
status: {kubernetesVersion: v1.25.0}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: team}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 1}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: team}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: checked
  annotations: {berth.sim/admission-checks: provision}
spec:
  template:
    spec:
      restartPolicy: Never
      schedulingGates: [{name: example.com/gate}]
      containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: queued
  labels: {kueue.x-k8s.io/queue-name: team}
spec:
  template:
    spec:
      restartPolicy: Never
      schedulingGates: [{name: example.com/gate}]
      containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: plain
spec:
  template:
    spec:
      restartPolicy: Never
      schedulingGates: [{name: example.com/gate}]
      containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
