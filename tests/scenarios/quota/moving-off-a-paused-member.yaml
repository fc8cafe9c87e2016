# The pods that a paused member keeps are charged, so moving off it needs quota for both.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: moving-off-a-paused-member}
spec:
  steps:
  - at: 1m
    patch:
      target: propagationpolicy/all
      merge:
        spec:
          suspension: {dispatchingOnClusters: {clusterNames: [east]}}
          placement: {clusterAffinity: {clusterNames: [west]}}
  - {at: 1m, expect: {binding: default/web-deployment, state: Pending}}
  - {at: 1m, expect: {summary: {pods: {Running: 2}}}}
  - at: 2m
    patch:
      target: propagationpolicy/all
      merge: {spec: {suspension: null}}
  - {at: 2m, expect: {binding: default/web-deployment, state: Running, clusters: {west: 2}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, template: {status: {capacity: {cpu: 16, memory: 64Gi}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west}
spec: {cluster: west, template: {status: {capacity: {cpu: 16, memory: 64Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: all}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    clusterAffinity: {clusterNames: [east]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: plain}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: team}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 3}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: team}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {kueue.x-k8s.io/queue-name: team}}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
