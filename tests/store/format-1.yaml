# What format-1.db was made from, once, by the first release:
#
#     cd tests/store && berth run --until 10m --db format-1.db format-1.yaml
#     sqlite3 format-1.db 'PRAGMA journal_mode = DELETE; VACUUM'
#
# Never make it again: it stands for the files that users have. format_test.c opens it, and the
# steps after 10m, which are in the database, judge how it goes on. A new format gets a new file.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: format-1}
spec:
  seed: 7
  failoverAfter: 1m
  controllers: [{check: capacity, after: 10m}]
  steps:
  - {at: 1m, delete: propagationpolicy/default/once}
  - {at: 2m, fail: node/lab-2}
  - {drain: node/lab-1}
  - {at: 5m, fail: cluster/west}
  - {at: 9m50s, delete: job/default/dropped}
  - expect: {binding: default/train-job, state: Admitting, victims: [default/etl-job]}
  - {at: 11m, release: default/held-0-job}
  - {ungate: default/gated-job}
  - expect: {binding: default/held-0-job, state: Running}
  - expect: {binding: default/held-1-job, state: Suspended}
  - expect: {binding: default/gated-job, state: Running}
  - expect: {binding: default/urgent-pod, state: Running, startedAt: 620}
  - expect: {binding: default/once-job, state: Finished, policy: once}
  - {at: 16m, expect: {binding: default/train-job, state: Running, startedAt: 930}}
  - expect: {binding: default/etl-job, state: Pending, evictions: 1}
  - {at: 21m, expect: {binding: default/late-job, state: Running, arrivedAt: 1200}}
  - expect: {pod: default/db-abc-1, state: Running, node: lab-1}
---
{apiVersion: berth.sim/v1, kind: NodePool, metadata: {name: east}, spec: {cluster: east, count: 2, zones: [a, b], template: {status: {capacity: {cpu: 8, memory: 32Gi}}}}}
---
{apiVersion: berth.sim/v1, kind: NodePool, metadata: {name: west}, spec: {cluster: west, count: 1, template: {status: {capacity: {cpu: 8, memory: 32Gi}}}}}
---
{apiVersion: berth.sim/v1, kind: NodePool, metadata: {name: gpu}, spec: {cluster: gpu, count: 1, template: {status: {capacity: {cpu: 4, memory: 32Gi}}}}}
---
{apiVersion: berth.sim/v1, kind: NodePool, metadata: {name: edge}, spec: {cluster: edge, count: 1, template: {status: {capacity: {cpu: 2, memory: 8Gi}}}}}
---
{apiVersion: berth.sim/v1, kind: NodePool, metadata: {name: lab}, spec: {cluster: lab, count: 3, template: {status: {capacity: {cpu: 8, memory: 32Gi, ephemeral-storage: 100Gi}}}}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 100}
---
# Spread over two members, one of which fails; its replicas find no room in the other.
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    clusterAffinity: {clusterNames: [east, west]}
    clusterTolerations: [{key: cluster.karmada.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 0}]
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 6
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}]
      containers: [{name: main, image: web, resources: {requests: {cpu: 3}}}]
---
# It ends, and then its policy goes.
{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: once}, spec: {resourceSelectors: [{apiVersion: batch/v1, kind: Job, name: once}], placement: {clusterAffinity: {clusterNames: [east]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: once, annotations: {berth.sim/run-for: 30s}}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}}}
---
# A reservation of room and quota, whose victim runs on until a check has passed.
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: standard}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: AdmissionCheck, metadata: {name: capacity}, spec: {controllerName: example.com/capacity, preemptionPolicy: AfterCheckPassedOrOnDemand}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: batch}, spec: {namespaceSelector: {}, preemption: {withinClusterQueue: LowerPriority}, resourceGroups: [{coveredResources: [cpu], flavors: [{name: standard, resources: [{name: cpu, nominalQuota: 4}]}]}]}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: batch}, spec: {clusterQueue: batch}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: etl, labels: {berth.sim/cluster: gpu, kueue.x-k8s.io/queue-name: batch}}, spec: {parallelism: 2, template: {spec: {restartPolicy: Never, containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: train, labels: {berth.sim/cluster: gpu, kueue.x-k8s.io/queue-name: batch}, annotations: {berth.sim/arrive-at: 5m, berth.sim/admission-checks: capacity}}, spec: {template: {spec: {priorityClassName: high, restartPolicy: Never, containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]}}}}
---
# A pod that is nominated to the node of one that it has preempted.
{apiVersion: v1, kind: Pod, metadata: {name: idler, labels: {berth.sim/cluster: edge}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: urgent, labels: {berth.sim/cluster: edge}, annotations: {berth.sim/arrive-at: 9m50s}}, spec: {priorityClassName: high, containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}}
---
# From a dump: an adopted ReplicaSet and pod, whose budget holds up a drain.
{apiVersion: apps/v1, kind: Deployment, metadata: {name: db, uid: d1, creationTimestamp: "2025-01-01T00:00:00Z", labels: {berth.sim/cluster: lab}}, spec: {replicas: 1, selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: main, image: db}]}}}}
---
{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: db-abc, uid: r1, labels: {berth.sim/cluster: lab}, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: db, uid: d1, controller: true}]}, spec: {replicas: 1, selector: {matchLabels: {app: db, pod-template-hash: abc}}, template: {metadata: {labels: {app: db, pod-template-hash: abc}}, spec: {containers: [{name: main, image: db}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: db-abc-1, uid: p1, labels: {berth.sim/cluster: lab, app: db, pod-template-hash: abc}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: db-abc, uid: r1, controller: true}]}, spec: {nodeName: lab-1, containers: [{name: main, image: db}]}, status: {phase: Running}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: db, labels: {berth.sim/cluster: lab}}, spec: {minAvailable: 1, selector: {matchLabels: {app: db}}}, status: {disruptionsAllowed: 0}}
---
# Held, gated, deleted with a pod still exiting, one on each node, and yet to arrive.
{apiVersion: batch/v1, kind: Job, metadata: {name: held, labels: {berth.sim/cluster: lab}, annotations: {berth.sim/suspend: "true", berth.sim/copies: 2}}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: gated, labels: {berth.sim/cluster: lab}}, spec: {template: {spec: {schedulingGates: [{name: example.com/approval}], restartPolicy: Never, containers: [{name: main, image: app}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: dropped, labels: {berth.sim/cluster: lab}, annotations: {berth.sim/arrive-at: 3m}}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: app, ports: [{containerPort: 80, hostPort: 80}]}]}}}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent, labels: {berth.sim/cluster: lab}}, spec: {selector: {matchLabels: {app: agent}}, template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: main, image: agent}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: scratch, labels: {berth.sim/cluster: lab}, annotations: {berth.sim/arrive-at: 9m55s, berth.sim/delete-at: 30m, berth.sim/storage-used: 1Gi}}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: late, labels: {berth.sim/cluster: lab}, annotations: {berth.sim/arrive-at: 20m}}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}}}
