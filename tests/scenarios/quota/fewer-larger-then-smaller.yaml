# Quota follows pods that became fewer and larger, and then smaller.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: fewer-larger-then-smaller}
spec:
  steps:
  - at: 50
    patch:
      target: deployment/web
      merge:
        spec:
          replicas: 2
          template: {spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 4}}}]}}
  - {at: 200, expect: {binding: default/web-deployment, state: Running}}
  - {at: 200, expect: {binding: default/j-job, state: Pending}}
  - at: 300
    patch:
      target: deployment/web
      merge:
        spec:
          template: {spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 2}}}]}}
  - {at: 500, expect: {binding: default/j-job, state: Running}}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {capacity: {cpu: 32, memory: 64Gi, pods: 110}}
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
  - {coveredResources: [cpu], flavors: [{name: f, resources: [{name: cpu, nominalQuota: 8}]}]}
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
  replicas: 4
---
apiVersion: batch/v1
kind: Job
metadata:
  name: j
  labels: {kueue.x-k8s.io/queue-name: q}
  annotations: {berth.sim/arrive-at: '10'}
spec:
  template:
    metadata: {labels: {app: j}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 4}}}], restartPolicy: Never}
  parallelism: 1
  completions: 1
