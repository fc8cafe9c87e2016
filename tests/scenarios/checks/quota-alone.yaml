# A queue's check starts with no node in sight, and still defers the victims that its quota needs.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: quota-alone}
spec:
  steps:
  - check: {binding: default/etl-job, name: provision, state: Ready}
  - {at: 1m, expect: {binding: default/train-job, state: Admitting, victims: [default/etl-job]}}
  - expect: {binding: default/etl-job, state: Running}
  - {at: 2m, check: {binding: default/train-job, name: provision, state: Ready}}
  - expect: {binding: default/etl-job, state: Pending, evictions: 1}
  - {at: 3m, expect: {binding: default/train-job, state: Scheduled, message: Insufficient cpu}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {template: {status: {capacity: {cpu: 4}}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: plain}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: AdmissionCheck
metadata: {name: provision}
spec: {controllerName: example.com/provision, preemptionPolicy: AfterCheckPassedOrOnDemand}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: team}
spec:
  namespaceSelector: {}
  admissionChecksStrategy: {admissionChecks: [{name: provision}]}
  preemption: {withinClusterQueue: LowerPriority}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 8}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: team}
---
apiVersion: batch/v1
kind: Job
metadata: {name: etl, labels: {kueue.x-k8s.io/queue-name: team}}
spec:
  parallelism: 1
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: train, labels: {kueue.x-k8s.io/queue-name: team}, annotations: {berth.sim/arrive-at: 1m}}
spec:
  parallelism: 1
  template:
    spec:
      restartPolicy: Never
      priorityClassName: system-cluster-critical
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
