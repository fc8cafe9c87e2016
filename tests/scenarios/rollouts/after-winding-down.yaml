# In members where the other pods have succeeded, a mended template still replaces the stuck ones.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: after-winding-down}
spec:
  steps:
  - {at: 10, patch: {target: sts/web, merge: {spec: {template: {spec: {nodeSelector: {disk: none}}}}}}}
  - {at: 400, expect: {summary: {pods: {Running: 0, Pending: 2}}}}
  - patch: {target: sts/web, merge: {spec: {template: {spec: {nodeSelector: null}}}}}
  - {at: 1000, expect: {binding: default/web-statefulset, state: Finished}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: a}
spec: {cluster: a, template: {status: {capacity: {cpu: 8}}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: web, annotations: {berth.sim/run-for: 300s}}
spec:
  replicas: 4
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 2}}}]}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: b}
spec: {cluster: b, template: {status: {capacity: {cpu: 8}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: p}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
