# Without its ResourceBinding, a dumped workload stays with the policy that its own marks name.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: workload-keeps-claim}
spec:
  steps:
  - expect: {binding: default/claimed-pod, policy: old, clusters: {a: 1}}
  - expect: {binding: default/by-the-fleet-pod, policy: old, clusters: {c: 1}}
  - expect: {binding: default/without-id-pod, policy: new, clusters: {b: 1}}
  - expect: {binding: default/by-an-absent-one-pod, policy: new, clusters: {b: 1}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: a}
spec: {cluster: a, template: {status: {capacity: {cpu: 4}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: b}
spec: {cluster: b, template: {status: {capacity: {cpu: 4}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: c}
spec: {cluster: c, template: {status: {capacity: {cpu: 4}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: old}
spec:
  resourceSelectors: [{apiVersion: v1, kind: Pod}]
  placement: {clusterAffinity: {clusterNames: [a]}}
  priority: 0
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: new}
spec:
  resourceSelectors: [{apiVersion: v1, kind: Pod}]
  placement: {clusterAffinity: {clusterNames: [b]}}
  priority: 9
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterPropagationPolicy
metadata: {name: old}
spec:
  resourceSelectors: [{apiVersion: v1, kind: Pod}]
  placement: {clusterAffinity: {clusterNames: [c]}}
  priority: 0
---
apiVersion: v1
kind: Pod
metadata:
  name: claimed
  annotations: {propagationpolicy.karmada.io/name: old}
  labels: {propagationpolicy.karmada.io/permanent-id: id1}
spec: {containers: [{name: c, image: i}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: by-the-fleet
  annotations: {clusterpropagationpolicy.karmada.io/name: old}
  labels: {clusterpropagationpolicy.karmada.io/permanent-id: id2}
spec: {containers: [{name: c, image: i}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: without-id
  annotations: {propagationpolicy.karmada.io/name: old}
  labels: {}
spec: {containers: [{name: c, image: i}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: by-an-absent-one
  annotations: {propagationpolicy.karmada.io/name: gone}
  labels: {propagationpolicy.karmada.io/permanent-id: id3}
spec: {containers: [{name: c, image: i}]}
