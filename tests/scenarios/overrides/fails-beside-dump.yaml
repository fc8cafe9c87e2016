# What a loaded ResourceBinding lists stays in its member when a new override cannot be applied.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: fails-beside-dump}
spec:
  steps:
  - expect: {binding: default/web-deployment, activePods: 1, message: nothing is sent to west}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: zone}
spec:
  overrideRules:
  - targetCluster: {clusterNames: [west]}
    overriders: {plaintext: [{operator: remove, path: /spec/template/spec/nodeSelector}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, uid: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: web-deployment}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: default, name: web}
  replicas: 1
  clusters: [{name: west, replicas: 1}]
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west}
status: {resourceSummary: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}}
