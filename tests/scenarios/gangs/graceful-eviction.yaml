# Successors that start while the pods of a tainted member still run go on from their checkpoints.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: graceful-eviction}
spec:
  failoverAfter: 5m
  steps:
  - {at: 250s, patch: {target: cluster/east, merge: {spec: {taints: [{key: leaving, effect: NoExecute}]}}}}
  - {at: 260s, expect: {summary: {pods: {Running: 12}}}}
  - {at: 580s, expect: {binding: default/train-job, state: Finished, finishedAt: 580}}
  - {at: 580s, expect: {binding: default/any-job, state: Finished, finishedAt: 580}}
  - {at: 580s, expect: {binding: default/indexed-job, state: Finished, finishedAt: 580}}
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
  failover: {cluster: {purgeMode: Gracefully}}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  annotations: {berth.sim/gang: true, berth.sim/run-for: 500s, berth.sim/ready-after: 30s, berth.sim/checkpoint-every: 100s}
spec:
  parallelism: 2
  completions: 2
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: any
  annotations: {berth.sim/run-for: 500s, berth.sim/ready-after: 30s, berth.sim/checkpoint-every: 100s}
spec:
  parallelism: 2
  completions: 2
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: indexed
  annotations: {berth.sim/run-for: 500s, berth.sim/ready-after: 30s, berth.sim/checkpoint-every: 100s}
spec:
  parallelism: 2
  completions: 2
  completionMode: Indexed
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
