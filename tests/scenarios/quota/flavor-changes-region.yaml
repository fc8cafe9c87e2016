# A flavor's tolerations do not lead a Duplicated binding to more members than it has quota for.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: flavor-changes-region}
spec: {steps: [{expect: {binding: default/web-deployment, state: Pending}}]}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: a1}
spec: {region: a}
---
apiVersion: v1
kind: Node
metadata: {name: a1-0, labels: {berth.sim/cluster: a1}}
status: {capacity: {cpu: 4, memory: 64Gi, pods: 110}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: b1}
spec: {region: b}
---
apiVersion: v1
kind: Node
metadata: {name: b1-0, labels: {berth.sim/cluster: b1}}
status: {capacity: {cpu: 4, memory: 64Gi, pods: 110}}
spec: {taints: [{key: k, effect: NoSchedule}]}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: b2}
spec: {region: b}
---
apiVersion: v1
kind: Node
metadata: {name: b2-0, labels: {berth.sim/cluster: b2}}
status: {capacity: {cpu: 4, memory: 64Gi, pods: 110}}
spec: {taints: [{key: k, effect: NoSchedule}]}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: p}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    spreadConstraints:
    - {spreadByField: region, minGroups: 1, maxGroups: 1}
    - {spreadByField: cluster, minGroups: 1, maxGroups: 2}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: f}
spec: {tolerations: [{key: k, operator: Exists}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: q}
spec:
  namespaceSelector: {}
  resourceGroups:
  - {coveredResources: [cpu], flavors: [{name: f, resources: [{name: cpu, nominalQuota: 4}]}]}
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
  replicas: 2
