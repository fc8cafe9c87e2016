# A Duplicated gang's copy goes on from the checkpoint of the one that it replaces.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: copy-inherits}
spec:
  failoverAfter: 1m
  steps:
  - {at: 270s, patch: {target: cluster/east, merge: {spec: {taints: [{key: leaving, effect: NoExecute}]}}}}
  - {at: 280s, expect: {binding: default/train-job, clusters: {west: 2}, progress: {done: 200, checkpoint: 200}}}
  - {at: 400s, expect: {binding: default/train-job, progress: {done: 310, checkpoint: 300}}}
  - {at: 590s, expect: {binding: default/train-job, state: Finished, finishedAt: 590}}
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
    clusterAffinities:
    - {affinityName: primary, clusterNames: [east]}
    - {affinityName: backup, clusterNames: [west]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  annotations: {berth.sim/gang: true, berth.sim/run-for: 500s, berth.sim/checkpoint-every: 100s, berth.sim/ready-after: 20s}
spec:
  parallelism: 2
  completions: 2
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
