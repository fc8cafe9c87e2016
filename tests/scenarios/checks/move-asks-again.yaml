# A binding that fails over onto a victim is checked again, by its queue's check too, and the victim
# runs until then.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: move-asks-again}
spec:
  bindingPreemption: true
  failoverAfter: 5m
  steps:
  - check: {binding: default/web-deployment, name: c, state: Ready}
  - expect: {binding: default/web-deployment, state: Running, clusters: {east: 4}}
  - {at: 10, fail: cluster/east}
  - at: 310
    expect: {binding: default/web-deployment, state: Admitting, attempt: 2, checks: {c: Pending}}
  - expect: {binding: default/filler-job, state: Running}
  - {at: 400, check: {binding: default/web-deployment, name: c, state: Ready, attempt: 2}}
  - at: 430
    expect: {binding: default/web-deployment, state: Running, clusters: {west: 4}, flavors: {cpu: f}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, template: {status: {capacity: {cpu: 4}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west}
spec: {cluster: west, template: {status: {capacity: {cpu: 4}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: p}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}, {apiVersion: batch/v1, kind: Job}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: AdmissionCheck
metadata: {name: c}
spec: {controllerName: example.com/c, preemptionPolicy: AfterCheckPassedOrOnDemand}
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
  admissionChecksStrategy: {admissionChecks: [{name: c}]}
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
metadata: {name: high}
value: 100
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {kueue.x-k8s.io/queue-name: q}}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      priorityClassName: high
      containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: filler}
spec:
  parallelism: 4
  template:
    spec: {restartPolicy: Never, containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}
