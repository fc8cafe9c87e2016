# A narrower selector removes no daemon while dispatch is paused.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: keeps-daemons}
spec:
  steps:
  - {at: 50, patch: {target: propagationpolicy/p, merge: {spec: {suspension: {dispatching: true}}}}}
  - at: 50
    patch: {target: daemonset/ag, merge: {spec: {template: {spec: {nodeSelector: {k: v}}}}}}
  - {at: 100, expect: {summary: {pods: {Running: 1}}}}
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
  placement: {replicaScheduling: {replicaSchedulingType: Duplicated}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: ag}
spec:
  template:
    metadata: {labels: {app: ag}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}
  selector: {matchLabels: {app: ag}}
  updateStrategy: {type: OnDelete}
