# A copy that is evicted gracefully is not given a new template.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: old-copy-keeps-template}
spec:
  failoverAfter: 5m
  steps:
  - {at: 50, patch: {target: cluster/east, merge: {spec: {taints: [{key: x, effect: NoExecute}]}}}}
  - at: 60
    patch:
      target: deployment/web
      merge:
        spec:
          template: {spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 4}}}]}}
  - {at: 100, expect: {summary: {pods: {Running: 1}}}}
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
metadata: {name: e, labels: {berth.sim/cluster: east}}
status: {capacity: {cpu: 2, memory: 64Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: w, labels: {berth.sim/cluster: west}}
status: {capacity: {cpu: 1, memory: 64Gi, pods: 110}}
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
kind: Deployment
metadata: {name: web}
spec:
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}
  selector: {matchLabels: {app: web}}
  replicas: 2
  strategy: {type: Recreate}
