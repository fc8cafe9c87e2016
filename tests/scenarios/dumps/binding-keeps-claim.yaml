# A loaded binding stays with the policy that claimed it, though a better one selects it.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: binding-keeps-claim}
spec: {steps: [{expect: {binding: default/web-deployment, policy: old, clusters: {a: 2}}}]}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: a}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: b}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: a}
spec: {count: 2, template: {status: {capacity: {cpu: 4, memory: 16Gi}}}, cluster: a}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: b}
spec: {count: 2, template: {status: {capacity: {cpu: 4, memory: 16Gi}}}, cluster: b}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  uid: u-web
  annotations:
    propagationpolicy.karmada.io/name: old
    propagationpolicy.karmada.io/namespace: default
  labels: {propagationpolicy.karmada.io/permanent-id: id1}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: c, image: i, resources: {requests: {cpu: 1}}}]}
  replicas: 2
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: old, uid: u-old, labels: {propagationpolicy.karmada.io/permanent-id: id1}}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement: {clusterAffinity: {clusterNames: [a]}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: new, uid: u-new}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement: {clusterAffinity: {clusterNames: [b]}}
  priority: 9
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: web-deployment
  uid: r
  annotations:
    propagationpolicy.karmada.io/name: old
    propagationpolicy.karmada.io/namespace: default
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["a"]}}'
  labels: {propagationpolicy.karmada.io/permanent-id: id1}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: web, namespace: default}
  replicas: 2
  clusters: [{name: a, replicas: 2}]
  placement: {clusterAffinity: {clusterNames: [a]}}
