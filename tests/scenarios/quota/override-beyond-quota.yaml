# Quota is charged for what an override makes of the requests.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: override-beyond-quota}
spec:
  include: [../parts/admission.yaml]
  steps:
  - expect: {binding: default/web-deployment, state: Pending}
  - patch: {target: deployment/web, merge: {spec: {replicas: 1}}}
  - expect: {binding: default/web-deployment, state: Running}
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
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: larger}
spec:
  overrideRules:
  - overriders:
      plaintext: [{operator: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 3}]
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
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
