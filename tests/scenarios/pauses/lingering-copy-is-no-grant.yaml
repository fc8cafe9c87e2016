# A binding that was placed under a pause still needs quota, though an old copy of it runs.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: lingering-copy-is-no-grant}
spec:
  steps:
  - at: 1m
    patch:
      target: propagationpolicy/all
      merge: {spec: {suspension: {dispatching: true}}}
  - at: 2m
    patch:
      target: propagationpolicy/all
      merge: {spec: {suspension: null}}
  - {at: 2m, expect: {binding: default/web-replicaset, state: Pending}}
  - {at: 3m, expect: {summary: {pods: {Running: 1}}}}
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
  resourceSelectors: [{apiVersion: apps/v1, kind: ReplicaSet}]
  placement:
    clusterAffinity: {clusterNames: [west]}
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
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 2}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: team}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web, uid: u, labels: {kueue.x-k8s.io/queue-name: team}}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: web-replicaset}
spec:
  resource: {apiVersion: apps/v1, kind: ReplicaSet, name: web, namespace: default}
  replicas: 3
  gracefulEvictionTasks:
  - {fromCluster: east, reason: TaintUntolerated, producer: TaintManager}
---
apiVersion: v1
kind: Pod
metadata:
  name: old
  labels: {app: web, berth.sim/cluster: east}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: u, controller: true}]
spec:
  nodeName: east-0
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
status: {phase: Running}
