# A member that lacks a feature drops its field: a sidecar is an init container there, pod-level
# requests are gone, and with isolation off local storage is neither checked nor policed.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: dropped-fields}
spec:
  steps:
  - expect: {pod: default/sidecar-old, state: Running}
  - expect: {pod: default/sidecar-new, state: Pending, message: Insufficient cpu}
  - expect: {pod: default/pod-level-old, state: Running}
  - expect: {pod: default/pod-level-new, state: Pending, message: Insufficient cpu}
  - {at: 1m, expect: {pod: default/storage-old, state: Running}}
  - expect: {pod: default/storage-new, state: Pending, message: Insufficient ephemeral-storage}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: old, annotations: {berth.sim/feature-gates: LocalStorageCapacityIsolation=false}}
spec: {syncMode: Push}
status: {kubernetesVersion: v1.24.17}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: new}
spec: {syncMode: Push}
status: {kubernetesVersion: v1.34.3}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: old}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
  cluster: old
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: new}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
  cluster: new
---
apiVersion: v1
kind: Pod
metadata: {name: sidecar-old, labels: {berth.sim/cluster: old}}
spec:
  initContainers: [{name: proxy, image: proxy, restartPolicy: Always, resources: {requests: {cpu: 3}}}]
  containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: pod-level-old, labels: {berth.sim/cluster: old}}
spec:
  resources: {requests: {cpu: 5}}
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: storage-old, labels: {berth.sim/cluster: old}, annotations: {berth.sim/storage-used: 2Gi}}
spec:
  containers: [{name: main, image: app, resources: {limits: {ephemeral-storage: 1Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: sidecar-new, labels: {berth.sim/cluster: new}}
spec:
  initContainers: [{name: proxy, image: proxy, restartPolicy: Always, resources: {requests: {cpu: 3}}}]
  containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: pod-level-new, labels: {berth.sim/cluster: new}}
spec:
  resources: {requests: {cpu: 5}}
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: storage-new, labels: {berth.sim/cluster: new}, annotations: {berth.sim/storage-used: 2Gi}}
spec:
  containers: [{name: main, image: app, resources: {limits: {ephemeral-storage: 1Gi}}}]
