# A paused member still removes a daemon from a node that no longer matches.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: daemon-follows-node}
spec:
  steps:
  - {at: 50, patch: {target: propagationpolicy/p, merge: {spec: {suspension: {dispatching: true}}}}}
  - at: 50
    patch:
      target: daemonset/ag
      merge:
        spec:
          template: {spec: {containers: [{name: m, image: b, resources: {requests: {cpu: 1}}}]}}
  - {at: 60, patch: {target: node/a, merge: {metadata: {labels: {k: null}}}}}
  - {at: 100, expect: {summary: {pods: {Running: 0}}}}
---
apiVersion: v1
kind: Node
metadata: {name: a, labels: {k: v}}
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
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}], nodeSelector: {k: v}}
  selector: {matchLabels: {app: ag}}
