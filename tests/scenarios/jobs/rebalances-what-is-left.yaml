# A pass asks only for the pods that a Job has left.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: rebalances-what-is-left}
spec:
  steps: [{at: 120, rebalance: default/j-job}, {expect: {binding: default/j-job, state: Running}}]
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
  completions: 5
---
apiVersion: v1
kind: Pod
metadata: {name: hog, annotations: {berth.sim/arrive-at: '110'}, labels: {berth.sim/cluster: west}}
spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 2}}}]}
