# Without its policy a workload loses its overrides, and its larger pods wait for quota.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: policy-deleted}
spec:
  steps:
  - {at: 1m, delete: propagationpolicy/all}
  - {at: 2m, delete: pod/web-0}
  - {at: 3m, expect: {binding: default/web-deployment, state: Pending}}
  - {at: 3m, expect: {summary: {pods: {Running: 2}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, template: {status: {capacity: {cpu: 2, memory: 64Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: all}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    replicaScheduling: {replicaSchedulingType: Duplicated}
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
kind: Deployment
metadata: {name: web, labels: {kueue.x-k8s.io/queue-name: team}}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: change}
spec:
  overrideRules:
  - targetCluster: {clusterNames: [east]}
    overriders:
      plaintext: [{operator: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 1}]
