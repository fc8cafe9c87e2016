# A paused member is assigned replicas and gets no pods, and keeps those that it has.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: dispatch}
spec:
  steps:
  - expect: {binding: default/web-deployment, state: Paused, clusters: {east: 2, west: 2}}
  - expect: {summary: {pods: {Running: 2, Pending: 0}}}
  - {at: 1m, patch: {target: propagationpolicy/default/web, merge: {spec: {suspension: null}}}}
  - expect: {binding: default/web-deployment, state: Running}
  - at: 2m
    patch: {target: propagationpolicy/default/web, merge: {spec: {suspension: {dispatching: true}}}}
  - patch: {target: deployment/default/web, merge: {spec: {replicas: 8}}}
  - expect: {binding: default/web-deployment, state: Paused, clusters: {east: 4, west: 4}}
  - expect: {summary: {pods: {Running: 4, Pending: 0}}}
  - {at: 3m, patch: {target: propagationpolicy/default/web, merge: {spec: {suspension: null}}}}
  - expect: {summary: {pods: {Running: 8}}}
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
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  suspension: {dispatchingOnClusters: {clusterNames: [west]}}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
