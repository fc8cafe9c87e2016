# A workload stays with the policy that claimed it, until that is deleted or lets go of it.
# Karmada's own namespaces are never propagated.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: policy-claim}
spec:
  steps:
  - expect: {binding: kube-system/dns-deployment, state: Unmatched}
  - {at: 2m, expect: {binding: default/web-deployment, policy: everything, clusters: {east: 1}}}
  - {at: 3m, delete: clusterpropagationpolicy/everything}
  - expect: {binding: default/web-deployment, state: Running, policy: web, clusters: {west: 1}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, count: 1, template: {status: {capacity: {cpu: 8, memory: 32Gi}}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west}
spec: {cluster: west, count: 1, template: {status: {capacity: {cpu: 8, memory: 32Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterPropagationPolicy
metadata: {name: everything}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement: {clusterAffinity: {clusterNames: [east]}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web, annotations: {berth.sim/arrive-at: 1m}}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement: {clusterAffinity: {clusterNames: [west]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: dns, namespace: kube-system}
spec:
  replicas: 1
  selector: {matchLabels: {app: dns}}
  template:
    metadata: {labels: {app: dns}}
    spec:
      containers: [{name: main, image: dns, resources: {requests: {cpu: 1}}}]
