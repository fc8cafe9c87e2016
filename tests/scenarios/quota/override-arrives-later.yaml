# An override that adds replicas to a running binding waits for quota, and the pods stay meanwhile.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: override-arrives-later}
spec:
  steps:
  - {at: 1m, expect: {binding: default/web-deployment, state: Pending}}
  - {at: 1m, expect: {summary: {pods: {Running: 2}}}}
  - at: 2m
    patch:
      target: deployment/other
      merge: {spec: {replicas: 0}}
  - {at: 2m, expect: {binding: default/web-deployment, state: Running}}
  - {at: 2m, expect: {summary: {pods: {Running: 4}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, template: {status: {capacity: {cpu: 16, memory: 64Gi}}}}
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
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 4}]}]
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
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: other, labels: {kueue.x-k8s.io/queue-name: team, berth.sim/cluster: east}}
spec:
  replicas: 1
  selector: {matchLabels: {app: other}}
  template:
    metadata: {labels: {app: other}}
    spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: change, annotations: {berth.sim/arrive-at: 1m}}
spec:
  overrideRules:
  - targetCluster: {clusterNames: [east]}
    overriders:
      plaintext: [{operator: replace, path: /spec/replicas, value: 4}]
