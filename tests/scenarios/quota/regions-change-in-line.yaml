# A binding whose regions change while it is in line goes through quota for the new copies.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: regions-change-in-line}
spec:
  steps:
  - {at: 20, expect: {binding: default/web-deployment, state: Running, clusters: {a1: 2}}}
  - at: 60
    batch:
    - {rebalance: default/web-deployment}
    - {patch: {target: statefulset/hb1, merge: {spec: {replicas: 0}}}}
    - {patch: {target: statefulset/hb2, merge: {spec: {replicas: 0}}}}
  - {at: 200, expect: {binding: default/web-deployment, clusters: {a1: 2}}}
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
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: hi}
value: 100
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: hb1, labels: {berth.sim/cluster: b1}}
spec:
  template:
    metadata: {labels: {app: hb1}}
    spec:
      containers: [{name: m, image: a, resources: {requests: {cpu: 4}}}]
      priorityClassName: hi
      terminationGracePeriodSeconds: 0
  selector: {matchLabels: {app: hb1}}
  replicas: 1
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: hb2, labels: {berth.sim/cluster: b2}}
spec:
  template:
    metadata: {labels: {app: hb2}}
    spec:
      containers: [{name: m, image: a, resources: {requests: {cpu: 4}}}]
      priorityClassName: hi
      terminationGracePeriodSeconds: 0
  selector: {matchLabels: {app: hb2}}
  replicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations: {berth.sim/arrive-at: '10'}
  labels: {kueue.x-k8s.io/queue-name: q}
spec:
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 2}}}]}
  selector: {matchLabels: {app: web}}
  replicas: 2
