# A queue whose AdmissionCheck is gone admits nothing, so what waits for that check keeps nothing.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: check-is-deleted}
spec:
  include: [../parts/admission.yaml, ../parts/two-members.yaml]
  steps:
  - expect: {binding: default/train-job, state: Admitting}
  - expect: {binding: default/web-deployment, state: Pending}
  - {at: 1m, delete: admissioncheck/provision}
  - expect: {binding: default/train-job, state: Pending, message: AdmissionCheck provision doesn't exist}
  - expect: {binding: default/web-deployment, state: Running}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: team}
spec:
  namespaceSelector: {}
  admissionChecksStrategy: {admissionChecks: [{name: provision}]}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 16}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: team}
---
apiVersion: batch/v1
kind: Job
metadata: {name: train, labels: {kueue.x-k8s.io/queue-name: team}}
spec:
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
