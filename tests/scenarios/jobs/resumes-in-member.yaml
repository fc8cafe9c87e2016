# A member that had no work left takes some again when another may run no more.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: resumes-in-member}
spec:
  steps:
  - {at: 50, delete: pod/j-0, cluster: west}
  - at: 120
    apply:
      apiVersion: policy.karmada.io/v1alpha1
      kind: OverridePolicy
      metadata: {name: o}
      spec:
        resourceSelectors:
        - {apiVersion: apps/v1, kind: Deployment}
        - {apiVersion: apps/v1, kind: StatefulSet}
        - {apiVersion: apps/v1, kind: DaemonSet}
        - {apiVersion: batch/v1, kind: Job}
        overrideRules:
        - targetCluster: {clusterNames: [west]}
          overriders: {plaintext: [{path: /spec/parallelism, operator: replace, value: 0}]}
  - {at: 1000, expect: {binding: default/j-job, state: Finished}}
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
metadata: {name: e, labels: {berth.sim/cluster: east}}
status: {capacity: {cpu: 4, memory: 64Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: w, labels: {berth.sim/cluster: west}}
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
