# Each of the ten components hands its own gates to its pods. The components come with the Karmada,
# follow its changes, and go with it.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: operator-components}
spec:
  steps:
  - expect: {summary: {bindings: {Gated: 0}}}
  - {at: 1m, expect: {summary: {bindings: {Gated: 10}, pods: {Gated: 11}}}}
  - expect: {pod: ops/karmada-etcd-0, gates: [etcd]}
  - expect: {pod: ops/karmada-apiserver-0, gates: [apiserver]}
  - expect: {pod: ops/karmada-aggregated-apiserver-0, gates: [aggregated-apiserver]}
  - expect: {pod: ops/karmada-kube-controller-manager-0, gates: [kube-controller-manager]}
  - expect: {pod: ops/karmada-controller-manager-0, gates: [controller-manager]}
  - expect: {pod: ops/karmada-scheduler-0, gates: [scheduler]}
  - expect: {pod: ops/karmada-webhook-0, gates: [webhook]}
  - expect: {pod: ops/karmada-metrics-adapter-0, gates: [metrics-adapter]}
  - expect: {pod: ops/karmada-descheduler-0, gates: [descheduler]}
  - expect: {pod: ops/karmada-search-0, gates: [search]}
  - patch:
      target: karmada/ops/karmada
      merge: {spec: {components: {karmadaSearch: null, etcd: {local: null, external: {}}}}}
  - expect: {summary: {bindings: {Gated: 8}}}
  - delete: karmada/ops/karmada
  - expect: {summary: {bindings: {Gated: 0}, pods: {Gated: 0}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata: {name: karmada, namespace: ops, annotations: {berth.sim/arrive-at: 1m}}
spec:
  components:
    etcd: {local: {schedulingGates: [{name: etcd}]}}
    karmadaAPIServer: {schedulingGates: [{name: apiserver}]}
    karmadaAggregatedAPIServer: {schedulingGates: [{name: aggregated-apiserver}]}
    kubeControllerManager: {schedulingGates: [{name: kube-controller-manager}]}
    karmadaControllerManager: {schedulingGates: [{name: controller-manager}]}
    karmadaScheduler: {schedulingGates: [{name: scheduler}]}
    karmadaWebhook: {schedulingGates: [{name: webhook}]}
    karmadaMetricsAdapter: {schedulingGates: [{name: metrics-adapter}]}
    karmadaDescheduler: {schedulingGates: [{name: descheduler}]}
    karmadaSearch: {schedulingGates: [{name: search}]}
