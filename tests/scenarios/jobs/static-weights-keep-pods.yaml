# A pass by fixed weights does not move the running pods of a Job that is partly done.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: static-weights-keep-pods}
spec:
  steps:
  - {at: 500, delete: pod/j-0, cluster: west}
  - {at: 500, delete: pod/j-1, cluster: west}
  - {at: 600, delete: pod/j-0, cluster: zed}
  - {at: 1100, delete: cluster/zed}
  - {at: 1100, expect: {summary: {pods: {Running: 3, Terminating: 0}}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: zed}
---
apiVersion: v1
kind: Node
metadata: {name: e, labels: {berth.sim/cluster: east}}
status: {capacity: {cpu: 4, memory: 64Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: w, labels: {berth.sim/cluster: west}}
status: {capacity: {cpu: 4, memory: 64Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: z, labels: {berth.sim/cluster: zed}}
status: {capacity: {cpu: 4, memory: 64Gi, pods: 110}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: p}
spec:
  resourceSelectors:
  - {apiVersion: apps/v1, kind: Deployment}
  - {apiVersion: apps/v1, kind: StatefulSet}
  - {apiVersion: apps/v1, kind: DaemonSet}
  - {apiVersion: batch/v1, kind: Job}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
---
apiVersion: batch/v1
kind: Job
metadata: {name: j, annotations: {berth.sim/run-for: '1000'}}
spec:
  template:
    metadata: {labels: {app: j}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}], restartPolicy: Never}
  parallelism: 6
  completions: 6
