# The last pods of a Job go where there is room, not where its first have finished.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: fails-over-half-done}
spec:
  failoverAfter: 5m
  steps:
  - {at: 50, fail: cluster/east}
  - {at: 360, expect: {summary: {pods: {Running: 3, Pending: 0}}}}
  - {at: 460, expect: {binding: default/j-job, state: Finished}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west}
---
apiVersion: v1
kind: Node
metadata: {name: e0, labels: {berth.sim/cluster: east}}
status: {capacity: {cpu: 2, memory: 64Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: w0, labels: {berth.sim/cluster: west}}
status: {capacity: {cpu: 2, memory: 64Gi, pods: 110}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: zed}
---
apiVersion: v1
kind: Node
metadata: {name: z0, annotations: {berth.sim/arrive-at: '10'}, labels: {berth.sim/cluster: zed}}
status: {capacity: {cpu: 2, memory: 64Gi, pods: 110}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: p}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: Job}]
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
---
apiVersion: batch/v1
kind: Job
metadata: {name: j, annotations: {berth.sim/run-for: '100'}}
spec:
  template:
    metadata: {labels: {app: j}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}], restartPolicy: Never}
  parallelism: 4
  completions: 4
---
apiVersion: v1
kind: Pod
metadata: {name: hog, annotations: {berth.sim/arrive-at: '120'}, labels: {berth.sim/cluster: west}}
spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 2}}}]}
