# A member that has only a summary runs no pod in reserved room, or beyond what it has.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: summary-holds-pods-back}
spec:
  include: [../parts/admission.yaml]
  steps:
  - expect: {binding: default/train-job, state: Admitting}
  - {at: 1m, expect: {binding: default/web-deployment, state: Scheduled, message: Insufficient cpu}}
  - expect: {summary: {pods: {Running: 2, Pending: 2}}}
  - {at: 2m, check: {binding: default/train-job, name: provision, state: Ready}}
  - expect: {binding: default/train-job, state: Running}
  - expect: {summary: {pods: {Running: 3, Pending: 2}}}
  - {at: 3m, finish: default/train-job}
  - expect: {binding: default/web-deployment, state: Running}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
status: {resourceSummary: {allocatable: {cpu: 8, pods: 110}, allocated: {cpu: 2, pods: 1}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    replicaScheduling: {replicaSchedulingType: Duplicated}
---
apiVersion: batch/v1
kind: Job
metadata: {name: train, annotations: {berth.sim/admission-checks: provision}}
spec:
  parallelism: 1
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/arrive-at: 1m}}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
