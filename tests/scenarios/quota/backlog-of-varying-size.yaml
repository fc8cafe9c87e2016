# Each Job of a long backlog is charged for the member that it goes to, where its pod is the smaller.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: backlog-of-varying-size}
spec:
  steps:
  - {at: 0s, expect: {summary: {bindings: {Running: 3, Pending: 18}}}}
  - {at: 6m, expect: {summary: {bindings: {Running: 3, Finished: 18}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, template: {status: {capacity: {cpu: 500m, memory: 64Gi}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west}
spec: {cluster: west, template: {status: {capacity: {cpu: 16, memory: 64Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: all}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: Job}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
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
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 3}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: team}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: work
  labels: {kueue.x-k8s.io/queue-name: team}
  annotations: {berth.sim/run-for: 1m, berth.sim/copies: "21"}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: change}
spec:
  overrideRules:
  - targetCluster: {clusterNames: [east]}
    overriders:
      plaintext: [{operator: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 2}]
