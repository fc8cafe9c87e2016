# A template that a LimitRange forbids makes no pods while its successor waits for quota.
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 2, template: {status: {capacity: {cpu: 32, memory: 64Gi}}}}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ResourceFlavor
metadata: {name: f}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: cq}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory]
    flavors:
    - {name: f, resources: [{name: cpu, nominalQuota: 8}, {name: memory, nominalQuota: 100Gi}]}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: q}
spec: {clusterQueue: cq}
---
apiVersion: v1
kind: LimitRange
metadata: {name: l}
spec: {limits: [{type: Container, max: {cpu: 2}}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: w, labels: {kueue.x-k8s.io/queue-name: q}}
spec:
  replicas: 2
  selector: {matchLabels: {app: w}}
  template:
    metadata: {labels: {app: w}}
    spec: {containers: [{name: m, image: i, resources: {requests: {cpu: 4, memory: 1Gi}}}]}
---
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: forbidden-template-is-not-kept}
spec:
  steps:
  - at: 2m
    apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: w, labels: {kueue.x-k8s.io/queue-name: q}}
      spec:
        replicas: 2
        selector: {matchLabels: {app: w}}
        template:
          metadata: {labels: {app: w}}
          spec: {containers: [{name: m, image: i, resources: {requests: {cpu: 6, memory: 1Gi}}}]}
  - {at: 1h, expect: {summary: {pods: {Running: 0}}}}
