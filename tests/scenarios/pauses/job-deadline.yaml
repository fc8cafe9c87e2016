# A Job's deadline runs from when its dispatch is no longer paused.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: job-deadline}
spec:
  steps:
  - {at: 300, expect: {binding: default/j-job, state: Paused}}
  - {patch: {target: propagationpolicy/p, merge: {spec: {suspension: null}}}}
  - {expect: {binding: default/j-job, state: Running}}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {capacity: {cpu: 8, memory: 64Gi, pods: 110}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: p}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: Job}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
  suspension: {dispatching: true}
---
apiVersion: batch/v1
kind: Job
metadata: {name: j, annotations: {berth.sim/run-for: '50'}}
spec:
  template:
    metadata: {labels: {app: j}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}], restartPolicy: Never}
  parallelism: 1
  completions: 1
  activeDeadlineSeconds: 100
