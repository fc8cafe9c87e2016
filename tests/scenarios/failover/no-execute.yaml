# A NoExecute taint on a member evicts at once, after the toleration's seconds, or never.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: no-execute}
spec:
  failoverAfter: 5m
  steps:
  - at: 1m
    patch: {target: cluster/east, merge: {spec: {taints: [{key: repair, effect: NoExecute}]}}}
  - expect: {binding: default/eager-deployment, state: Running, clusters: {west: 2}}
  - {at: 179s, expect: {binding: default/patient-deployment, clusters: {east: 1, west: 1}}}
  - {at: 180s, expect: {binding: default/patient-deployment, state: Running, clusters: {west: 2}}}
  - {at: 1h, expect: {binding: default/stoic-deployment, clusters: {east: 1, west: 1}}}
  - expect: {summary: {pods: {Running: 6, Terminating: 0}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, count: 1, template: {status: {capacity: {cpu: 8, memory: 32Gi}}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west}
spec: {cluster: west, count: 1, template: {status: {capacity: {cpu: 8, memory: 32Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: eager}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: eager}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: patient}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: patient}]
  placement:
    clusterTolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 120}]
    replicaScheduling: {replicaSchedulingType: Divided}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: stoic}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: stoic}]
  placement:
    clusterTolerations: [{key: repair, operator: Exists}]
    replicaScheduling: {replicaSchedulingType: Divided}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: eager}
spec:
  replicas: 2
  selector: {matchLabels: {app: eager}}
  template:
    metadata: {labels: {app: eager}}
    spec:
      containers: [{name: main, image: eager, resources: {requests: {cpu: 1}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: patient}
spec:
  replicas: 2
  selector: {matchLabels: {app: patient}}
  template:
    metadata: {labels: {app: patient}}
    spec:
      containers: [{name: main, image: patient, resources: {requests: {cpu: 1}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: stoic}
spec:
  replicas: 2
  selector: {matchLabels: {app: stoic}}
  template:
    metadata: {labels: {app: stoic}}
    spec:
      containers: [{name: main, image: stoic, resources: {requests: {cpu: 1}}}]
