# Its victims lead a binding to the member where its pods are larger, so it asks again for that.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: plan-needs-more-than-asked}
spec:
  bindingPreemption: true
  steps:
  - {at: 2m, expect: {binding: default/web-deployment, state: Running, clusters: {west: 1}}}
  - {at: 2m, expect: {binding: default/next-deployment, state: Pending}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 100
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, template: {status: {capacity: {cpu: 500m, memory: 64Gi}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west}
spec: {cluster: west, template: {status: {capacity: {cpu: 3, memory: 64Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: all}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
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
apiVersion: apps/v1
kind: Deployment
metadata: {name: low}
spec:
  replicas: 1
  selector: {matchLabels: {app: low}}
  template:
    metadata: {labels: {app: low}}
    spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {kueue.x-k8s.io/queue-name: team}, annotations: {berth.sim/arrive-at: 1m}}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: next, labels: {kueue.x-k8s.io/queue-name: team, berth.sim/cluster: east},
           annotations: {berth.sim/arrive-at: 2m}}
spec:
  replicas: 1
  selector: {matchLabels: {app: next}}
  template:
    metadata: {labels: {app: next}}
    spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m}}}]}
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: change}
spec:
  overrideRules:
  - targetCluster: {clusterNames: [west]}
    overriders:
      plaintext: [{operator: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 3}]
