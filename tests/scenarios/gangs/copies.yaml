# Each copy of a Duplicated gang works by itself.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: copies}
spec:
  steps:
  - {at: 250s, delete: pod/train-0, cluster: east}
  - {at: 499s, expect: {summary: {pods: {Running: 4}}}}
  - {at: 500s, expect: {summary: {pods: {Running: 2}}}}
  - {at: 560s, expect: {binding: default/train-job, state: Finished, finishedAt: 560}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, count: 1, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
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
    replicaScheduling: {replicaSchedulingType: Duplicated}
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
