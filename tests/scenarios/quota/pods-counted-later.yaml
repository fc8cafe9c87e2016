# A binding that grows asks for all its pods if its queue has begun to count them.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: pods-counted-later}
spec:
  steps:
  - at: 1m
    patch:
      target: clusterqueue/team
      merge:
        spec:
          resourceGroups:
          - coveredResources: [cpu, pods]
            flavors:
            - {name: plain, resources: [{name: cpu, nominalQuota: 8}, {name: pods, nominalQuota: 3}]}
  - at: 2m
    patch:
      target: deployment/web
      merge: {spec: {replicas: 4}}
  - {at: 2m, expect: {binding: default/web-deployment, state: Pending}}
  - {at: 2m, expect: {summary: {pods: {Running: 2}}}}
  - at: 3m
    patch:
      target: deployment/web
      merge: {spec: {replicas: 3}}
  - {at: 3m, expect: {summary: {pods: {Running: 3}}}}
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
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 8}]}]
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
