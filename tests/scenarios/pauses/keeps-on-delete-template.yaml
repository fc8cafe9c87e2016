# A paused member keeps the template of a StatefulSet that does not roll.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: keeps-on-delete-template}
spec:
  steps:
  - {at: 50, patch: {target: propagationpolicy/p, merge: {spec: {suspension: {dispatching: true}}}}}
  - at: 50
    patch:
      target: statefulset/db
      merge:
        spec:
          template: {spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 4}}}]}}
  - {at: 60, delete: pod/db-0}
  - {at: 100, expect: {summary: {pods: {Running: 2, Pending: 0}}}}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {capacity: {cpu: 2, memory: 64Gi, pods: 110}}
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
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  template:
    metadata: {labels: {app: db}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}
  selector: {matchLabels: {app: db}}
  replicas: 2
  updateStrategy: {type: OnDelete}
