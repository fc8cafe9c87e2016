# The others do not take over the share of a member that has been sent nothing.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: job-keeps-share}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - {at: 1h, expect: {binding: default/train-job, state: Paused, activePods: 0}}
  - patch: {target: propagationpolicy/work, merge: {spec: {suspension: null}}}
  - {at: 61m, expect: {binding: default/train-job, state: Finished, finishedAt: 3660}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: work}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: Job}]
  suspension: {dispatchingOnClusters: {clusterNames: [west]}}
  placement: {replicaScheduling: {replicaSchedulingType: Divided}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: train, annotations: {berth.sim/run-for: 1m}}
spec:
  parallelism: 4
  completions: 4
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: work}]}}
