# A higher default request needs quota once a pod is to be made with it, and not before.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: larger-default}
spec:
  include: [../parts/admission.yaml]
  steps:
  - {at: 1m, patch: {target: limitrange/sizes, merge: {spec: {limits: [{type: Container, defaultRequest: {cpu: 3}}]}}}}
  - expect: {binding: default/web-deployment, state: Running, attempt: 1}
  - delete: pod/web-0
  - {at: 2m, expect: {binding: default/web-deployment, state: Pending, message: quota}}
  - expect: {summary: {pods: {Running: 1, Pending: 0}}}
  - patch: {target: limitrange/sizes, merge: {spec: {limits: [{type: Container, defaultRequest: {cpu: 2}}]}}}
  - expect: {binding: default/web-deployment, state: Running, attempt: 2}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: one}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 4}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: one}
spec: {clusterQueue: one}
---
apiVersion: v1
kind: LimitRange
metadata: {name: sizes}
spec: {limits: [{type: Container, defaultRequest: {cpu: 1}}]}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {kueue.x-k8s.io/queue-name: one}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app}]
