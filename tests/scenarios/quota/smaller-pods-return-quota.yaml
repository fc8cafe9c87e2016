# Quota comes back once the larger pods are gone.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: smaller-pods-return-quota}
spec:
  steps:
  - at: 50
    patch:
      target: deployment/web
      merge:
        spec:
          template: {spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}}
  - {at: 60, expect: {binding: default/x-deployment, state: Pending}}
  - {at: 300, expect: {binding: default/x-deployment, state: Running}}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {capacity: {cpu: 8, memory: 64Gi, pods: 110}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: f}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: q}
spec:
  namespaceSelector: {}
  resourceGroups:
  - {coveredResources: [cpu], flavors: [{name: f, resources: [{name: cpu, nominalQuota: 4}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: q}
spec: {clusterQueue: q}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {kueue.x-k8s.io/queue-name: q}}
spec:
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 2}}}]}
  selector: {matchLabels: {app: web}}
  replicas: 2
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: x, labels: {kueue.x-k8s.io/queue-name: q}}
spec:
  template:
    metadata: {labels: {app: x}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}
  selector: {matchLabels: {app: x}}
  replicas: 2
