# What the fuzzed commands act on.
apiVersion: v1
kind: List
items:
- {apiVersion: berth.sim/v1, kind: NodePool, metadata: {name: e}, spec: {cluster: east, count: 2, template: {status: {capacity: {cpu: 2}}}}}
- {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {berth.sim/cluster: west}}, status: {capacity: {cpu: 2, pods: 9}}}
- apiVersion: policy.karmada.io/v1alpha1
  kind: ClusterPropagationPolicy
  metadata: {name: all}
  spec:
    resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}, {apiVersion: batch/v1, kind: Job}]
    placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: a}
  spec:
    replicas: 3
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: {containers: [{name: c, image: i, resources: {requests: {cpu: 1}}}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: b, namespace: a, annotations: {berth.sim/admission-checks: c, berth.sim/run-for: 1h}}
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i, resources: {requests: {cpu: 1}}}]}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: p, namespace: a, labels: {berth.sim/cluster: west}}
  spec: {schedulingGates: [{name: g}], containers: [{name: c, image: i}]}
