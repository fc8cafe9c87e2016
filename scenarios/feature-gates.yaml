# A member's Kubernetes version and feature gates decide which fields it keeps. Scheduling gates
# were alpha in 1.26: a member that did not turn them on drops them, with a warning, and starts the
# pod at once.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: feature-gates}
spec:
  steps:
  - expect: {pod: default/on-plain, state: Running, gates: []}
  - expect: {pod: default/on-opted, state: Gated, gates: [example.com/data]}
  # From 1.30 the gate is locked, so it cannot be turned off.
  - refused: true
    patch:
      target: cluster/plain
      merge:
        metadata: {annotations: {berth.sim/feature-gates: PodSchedulingReadiness=false}}
        status: {kubernetesVersion: v1.30.0}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: plain}
spec: {syncMode: Push}
status: {kubernetesVersion: v1.26.15}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: opted, annotations: {berth.sim/feature-gates: PodSchedulingReadiness=true}}
spec: {syncMode: Push}
status: {kubernetesVersion: v1.26.15}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: plain}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
  cluster: plain
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: opted}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
  cluster: opted
---
apiVersion: v1
kind: Pod
metadata: {name: on-plain, labels: {berth.sim/cluster: plain}}
spec:
  schedulingGates: [{name: example.com/data}]
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: on-opted, labels: {berth.sim/cluster: opted}}
spec:
  schedulingGates: [{name: example.com/data}]
  containers: [{name: main, image: app}]
