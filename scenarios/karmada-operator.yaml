# The operator's Karmada object stands for the workloads of a control plane. Scheduling gates on a
# component reach its pods, and no two API servers share a host.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: karmada-operator}
spec:
  steps:
  - expect: {binding: default/demo-karmada-etcd-statefulset, state: Running, replicas: 3}
  - expect: {pod: default/demo-karmada-apiserver-0, state: Gated, gates: [example.com/certificates]}
  - at: 1m
    ungate: {binding: default/demo-karmada-apiserver-deployment}
  - expect: {binding: default/demo-karmada-apiserver-deployment, state: Running}
  - at: 2m
    patch:
      target: karmada/default/demo
      merge: {spec: {components: {kubeControllerManager: {replicas: 3}}}}
  - expect: {pod: default/demo-karmada-kube-controller-manager-1, state: Running}
  - expect: {pod: default/demo-karmada-kube-controller-manager-2, state: Pending, message: anti-affinity}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 2
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata: {name: demo}
spec:
  components:
    etcd:
      local: {replicas: 3, resources: {requests: {cpu: 500m, memory: 1Gi}}}
    karmadaAPIServer:
      replicas: 2
      schedulingGates: [{name: example.com/certificates}]
    kubeControllerManager: {replicas: 1}
