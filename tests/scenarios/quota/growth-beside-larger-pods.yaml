# A LimitRange halves the size of new pods. The pod that runs still uses all the quota, so a second
# one waits until the first has been replaced by a small one.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: growth-beside-larger-pods}
spec:
  steps:
  - expect: {binding: default/web-deployment, state: Running}
  - at: 1m
    patch: {target: limitrange/sizes, merge: {spec: {limits: [{type: Container, defaultRequest: {cpu: 2}}]}}}
  - patch: {target: deployment/web, merge: {spec: {replicas: 2}}}
  - expect: {binding: default/web-deployment, state: Pending}
  - expect: {summary: {pods: {Running: 1, Pending: 0}}}
  - {at: 2m, delete: pod/web-0}
  - {at: 3m, expect: {binding: default/web-deployment, state: Running, clusters: {default: 2}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 16, memory: 16Gi}}}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: sizes}
spec: {limits: [{type: Container, defaultRequest: {cpu: 4}}]}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: plain}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: team}
spec:
  namespaceSelector: {}
  resourceGroups:
  - {coveredResources: [cpu], flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 4}]}]}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: team}, spec: {clusterQueue: team}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {kueue.x-k8s.io/queue-name: team}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: web}]}
