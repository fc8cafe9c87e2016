# A shrunk random history. Under the General estimator, waiting pods hold room that cannot be
# preempted; when they start, those who outrank them are tried again.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: victim-starts}
spec:
  bindingPreemption: true
  until: 3000s
  estimator: General
  steps:
  - {at: 140s, apply: {apiVersion: v1, kind: Node, metadata: {name: extra-806423, labels: {size: big, berth.sim/cluster: m0, topology.kubernetes.io/zone: c, kubernetes.io/hostname: extra-806423}}, status: {capacity: {cpu: 8, memory: 16Gi, pods: 110}}}}
  - expect: {binding: default/w5-0-job, state: Running}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: mid}, value: 20}
---
{apiVersion: berth.sim/v1, kind: NodePool, metadata: {name: m0-big}, spec: {cluster: m0, count: 2, zones: [a, b], template: {metadata: {labels: {size: big}}, status: {capacity: {cpu: 8, memory: 16Gi, pods: 110, nvidia.com/gpu: 2}}}}}
---
{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: all}, spec: {resourceSelectors: [{ apiVersion: batch/v1, kind: Job}, { apiVersion: v1, kind: Pod}, { apiVersion: apps/v1, kind: Deployment}, {apiVersion: apps/v1, kind: StatefulSet}, {apiVersion: apps/v1, kind: ReplicaSet}, {apiVersion: apps/v1, kind: DaemonSet}, {apiVersion: v1, kind: ReplicationController}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}}}}
---
{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: some}, spec: {resourceSelectors: [{labelSelector: {matchLabels: {app: green}}, apiVersion: batch/v1, kind: Job}, {labelSelector: {matchLabels: {app: green}}, apiVersion: v1, kind: Pod}, {labelSelector: {matchLabels: {app: green}}, apiVersion: apps/v1, kind: Deployment}, {apiVersion: apps/v1, kind: StatefulSet}, {apiVersion: apps/v1, kind: ReplicaSet}, {apiVersion: apps/v1, kind: DaemonSet}, {apiVersion: v1, kind: ReplicationController}], placement: {clusterTolerations: [{key: special, operator: Exists}], replicaScheduling: {replicaSchedulingType: Duplicated}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: w0, labels: {app: green}, annotations: {berth.sim/arrive-at: 0}}, spec: {parallelism: 6, template: {metadata: {labels: {app: green}}, spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: w4, labels: {app: blue}, annotations: {berth.sim/arrive-at: 0}}, spec: {replicas: 2, selector: {matchLabels: {of: w4}}, template: {metadata: {labels: {app: blue, of: w4}}, spec: {priorityClassName: mid, terminationGracePeriodSeconds: 10, containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: w5, labels: {app: blue}, annotations: {berth.sim/copies: 3, berth.sim/arrive-every: 50, berth.sim/arrive-at: 50}}, spec: {parallelism: 2, template: {metadata: {labels: {app: blue}}, spec: {restartPolicy: Never, priorityClassName: mid, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}}}}
