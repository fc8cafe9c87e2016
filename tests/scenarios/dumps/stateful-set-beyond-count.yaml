# A StatefulSet is charged for the pods that a dump shows beyond its count.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: stateful-set-beyond-count}
spec:
  steps:
  - {at: 1m, expect: {binding: default/next-deployment, state: Pending}}
  - at: 2m
    patch:
      target: statefulset/web
      merge: {spec: {replicas: 0}}
  - {at: 5m, expect: {binding: default/next-deployment, state: Running}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, template: {status: {capacity: {cpu: 16, memory: 64Gi}}}}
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
kind: StatefulSet
metadata: {name: web, uid: u, labels: {kueue.x-k8s.io/queue-name: team}}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-0
  labels: {app: web, berth.sim/cluster: east}
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: web, uid: u, controller: true}]
spec:
  nodeName: east-0
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-1
  labels: {app: web, berth.sim/cluster: east}
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: web, uid: u, controller: true}]
spec:
  nodeName: east-0
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
status: {phase: Running}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: next, labels: {kueue.x-k8s.io/queue-name: team}, annotations: {berth.sim/arrive-at: 1m}}
spec:
  replicas: 1
  selector: {matchLabels: {app: next}}
  template:
    metadata: {labels: {app: next}}
    spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
