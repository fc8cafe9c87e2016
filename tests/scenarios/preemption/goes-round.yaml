# A shrunk random history. w19 may reclaim from w3, which outranks w8, which outranks w19: their
# reservations displace one another in a ring, and the settling must end all the same.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: goes-round}
spec:
  until: 3000s
  estimator: General
  bindingPreemption: true
  controllers: [{check: deferring-a, after: 20s, outcome: {Ready: 0.5, Retry: 0.3, Rejected: 0.1, PreemptionRequired: 0.1}}, {check: deferring-b, after: 0s, outcome: Ready}, {check: anytime, after: 100s, outcome: Ready}, ]
  steps:
  - {at: 20s, patch: {target: propagationpolicy/default/all, merge: {spec: {placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}}}
  - {at: 200s, apply: {apiVersion: batch/v1, kind: Job, metadata: {name: w19, labels: {kueue.x-k8s.io/queue-name: qb, app: blue}, annotations: {berth.sim/admission-checks: 'deferring-b,deferring-b', berth.sim/copies: 3}}, spec: {parallelism: 1, completions: 1, activeDeadlineSeconds: 250, template: {metadata: {labels: {app: blue}}, spec: {restartPolicy: Never, priorityClassName: low, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]}}}}}
  - expect: {binding: default/w8-replicationcontroller, state: Admitting}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: 10}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: mid}, value: 20}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 100}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: polite}, value: 50, preemptionPolicy: Never}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: AdmissionCheck, metadata: {name: deferring-a}, spec: {controllerName: test, preemptionPolicy: AfterCheckPassedOrOnDemand}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: AdmissionCheck, metadata: {name: deferring-b}, spec: {controllerName: test, preemptionPolicy: AfterCheckPassedOrOnDemand}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: AdmissionCheck, metadata: {name: anytime}, spec: {controllerName: test, preemptionPolicy: Anytime}}
---
{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: m0}, spec: {syncMode: Push, region: north}}
---
{apiVersion: berth.sim/v1, kind: NodePool, metadata: {name: m0-big}, spec: {cluster: m0, count: 1, zones: [a, b], template: {metadata: {labels: {size: big}}, status: {capacity: {cpu: 4, memory: 16Gi, pods: 110, nvidia.com/gpu: 4}}}}}
---
{apiVersion: berth.sim/v1, kind: NodePool, metadata: {name: m0-small}, spec: {cluster: m0, count: 2, zones: [a, b], template: {metadata: {labels: {size: small}}, status: {capacity: {cpu: 8, memory: 16Gi, pods: 110, nvidia.com/gpu: 4}}}}}
---
{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: m2}, spec: {syncMode: Push, region: north}}
---
{apiVersion: berth.sim/v1, kind: NodePool, metadata: {name: m2-big}, spec: {cluster: m2, count: 1, zones: [a, b], template: {metadata: {labels: {size: big}}, status: {capacity: {cpu: 4, memory: 16Gi, pods: 110, nvidia.com/gpu: 4}}}}}
---
{apiVersion: berth.sim/v1, kind: NodePool, metadata: {name: m2-small}, spec: {cluster: m2, count: 3, zones: [a, b], template: {metadata: {labels: {size: small}}, status: {capacity: {cpu: 8, memory: 16Gi, pods: 110, nvidia.com/gpu: 4}}}}}
---
{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: all}, spec: {resourceSelectors: [{ apiVersion: batch/v1, kind: Job}, { apiVersion: v1, kind: Pod}, { apiVersion: apps/v1, kind: Deployment}, {apiVersion: apps/v1, kind: StatefulSet}, {apiVersion: apps/v1, kind: ReplicaSet}, {apiVersion: apps/v1, kind: DaemonSet}, {apiVersion: v1, kind: ReplicationController}], placement: {clusterAffinity: {clusterNames: [m0, m2]}, clusterTolerations: [{key: special, operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}}}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: plain}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: big}, spec: {nodeLabels: {size: big}}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: qa}, spec: {namespaceSelector: {}, cohortName: top, queueingStrategy: StrictFIFO, resourceGroups: [{coveredResources: [cpu, nvidia.com/gpu], flavors: [{name: big, resources: [{name: cpu, nominalQuota: 8}, {name: nvidia.com/gpu, nominalQuota: 4, borrowingLimit: 2}]}]}], preemption: {withinClusterQueue: LowerPriority, reclaimWithinCohort: Any, borrowWithinCohort: {policy: LowerPriority, maxPriorityThreshold: 10}}}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: qa}, spec: {clusterQueue: qa}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: qb}, spec: {namespaceSelector: {}, cohortName: top, resourceGroups: [{coveredResources: [cpu, nvidia.com/gpu], flavors: [{name: big, resources: [{name: cpu, nominalQuota: 12, lendingLimit: 2}, {name: nvidia.com/gpu, nominalQuota: 4}]}, {name: plain, resources: [{name: cpu, nominalQuota: 8}, {name: nvidia.com/gpu, nominalQuota: 2}]}]}], preemption: {withinClusterQueue: Never, reclaimWithinCohort: Any}}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: qb}, spec: {clusterQueue: qb}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: qc}, spec: {namespaceSelector: {}, cohortName: top, flavorFungibility: {whenCanPreempt: MayStopSearch}, admissionChecksStrategy: {admissionChecks: [{name: anytime}]}, resourceGroups: [{coveredResources: [cpu, nvidia.com/gpu], flavors: [{name: big, resources: [{name: cpu, nominalQuota: 8}, {name: nvidia.com/gpu, nominalQuota: 2}]}, {name: plain, resources: [{name: cpu, nominalQuota: 8, lendingLimit: 0}, {name: nvidia.com/gpu, nominalQuota: 4, lendingLimit: 0}]}]}], preemption: {withinClusterQueue: LowerOrNewerEqualPriority}}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: qc}, spec: {clusterQueue: qc}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: w0, labels: {app: blue}, annotations: {berth.sim/arrive-at: 60}}, spec: {selector: {matchLabels: {of: w0}}, template: {metadata: {labels: {app: blue, of: w0}}, spec: {priorityClassName: polite, terminationGracePeriodSeconds: 60, containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: w3, labels: {kueue.x-k8s.io/queue-name: qa, app: green}, annotations: {berth.sim/run-for: 400, berth.sim/arrive-at: 50}}, spec: {parallelism: 1, completions: 1, template: {metadata: {labels: {app: green}}, spec: {restartPolicy: Never, priorityClassName: high, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, ports: [{containerPort: 80, hostPort: 80}], resources: {requests: {cpu: 3}}}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: w5, labels: {kueue.x-k8s.io/queue-name: qb, app: blue}, annotations: {berth.sim/admission-checks: 'deferring-b', berth.sim/arrive-at: 0}}, spec: {parallelism: 1, template: {metadata: {labels: {app: blue}}, spec: {restartPolicy: Never, priorityClassName: low, terminationGracePeriodSeconds: 10, containers: [{name: main, image: app, resources: {requests: {cpu: 500m}, limits: {nvidia.com/gpu: 1}}}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: w6, labels: {kueue.x-k8s.io/queue-name: qa, berth.sim/cluster: m2, app: red}, annotations: {berth.sim/arrive-at: 20}}, spec: {replicas: 3, selector: {matchLabels: {of: w6}}, template: {metadata: {labels: {app: red, of: w6}}, spec: {priorityClassName: low, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}}}
---
{apiVersion: v1, kind: ReplicationController, metadata: {name: w8, labels: {app: blue}, annotations: {berth.sim/admission-checks: 'deferring-a', berth.sim/arrive-at: 50}}, spec: {replicas: 2, template: {metadata: {labels: {app: blue, of: w8}}, spec: {priorityClassName: mid, terminationGracePeriodSeconds: 60, containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: w9, labels: {kueue.x-k8s.io/queue-name: qc, app: blue}, annotations: {berth.sim/run-for: 400, berth.sim/copies: 3, berth.sim/delete-at: 150, berth.sim/arrive-at: 20}}, spec: {parallelism: 1, suspend: true, activeDeadlineSeconds: 250, template: {metadata: {labels: {app: blue}}, spec: {restartPolicy: Never, priorityClassName: polite, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 4}, limits: {nvidia.com/gpu: 2}}}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: w11, labels: {kueue.x-k8s.io/queue-name: qa, app: red}, annotations: {berth.sim/admission-checks: 'deferring-b', berth.sim/arrive-at: 20}}, spec: {replicas: 1, selector: {matchLabels: {of: w11}}, template: {metadata: {labels: {app: red, of: w11}}, spec: {priorityClassName: high, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]}}, strategy: {type: Recreate}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: w13, labels: {app: green}, annotations: {berth.sim/arrive-at: 20}}, spec: {parallelism: 1, completions: 2, template: {metadata: {labels: {app: green}}, spec: {restartPolicy: Never, priorityClassName: mid, terminationGracePeriodSeconds: 60, containers: [{name: main, image: app, resources: {requests: {cpu: 3}, limits: {nvidia.com/gpu: 1}}}]}}}}
