# Checkpoints follow a workload to another member.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: another-member}
spec:
  steps:
  - {at: 0s, expect: {binding: default/train-job, clusters: {east: 2}}}
  - {at: 250s, patch: {target: propagationpolicy/all, merge: {spec: {placement: {clusterAffinity: {clusterNames: [west]}}}}}}
  - {at: 550s, expect: {binding: default/train-job, state: Finished, finishedAt: 550}}
  - {at: 550s, expect: {binding: default/any-job, state: Finished, finishedAt: 550}}
  - {at: 550s, expect: {binding: default/indexed-job, state: Finished, finishedAt: 550}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, count: 1, template: {status: {capacity: {cpu: 64, memory: 64Gi}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west}
spec: {cluster: west, count: 1, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: all}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: Job}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  annotations: {berth.sim/gang: true, berth.sim/run-for: 500s, berth.sim/checkpoint-every: 100s}
spec:
  parallelism: 2
  completions: 2
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: any
  annotations: {berth.sim/run-for: 500s, berth.sim/checkpoint-every: 100s}
spec:
  parallelism: 2
  completions: 2
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: indexed
  annotations: {berth.sim/run-for: 500s, berth.sim/checkpoint-every: 100s}
spec:
  parallelism: 2
  completions: 2
  completionMode: Indexed
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
