# A reservation follows changes to its checks and its queue. What has started keeps its queue.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: checks-follow}
spec:
  include: [../parts/admission.yaml, ../parts/two-nodes.yaml]
  bindingPreemption: true
  steps:
  - {at: 1m, patch: {target: job/train, merge: {metadata: {labels: {kueue.x-k8s.io/queue-name: team}}}}}
  - expect: {binding: default/train-job, state: Admitting, victims: [default/etl-job]}
  - patch: {target: job/train, merge: {metadata: {annotations: {berth.sim/admission-checks: budget}}}}
  - expect: {binding: default/train-job, attempt: 1, checks: {provision: Pending, budget: Pending}}
  - check: {binding: default/train-job, name: budget, state: Ready}
  - expect: {binding: default/etl-job, state: Running}
  - {at: 2m, patch: {target: admissioncheck/provision, merge: {spec: {preemptionPolicy: Anytime}}}}
  - expect: {binding: default/etl-job, state: Pending, evictions: 1}
  - {at: 3m, patch: {target: clusterqueue/team, merge: {spec: {admissionChecksStrategy: null}}}}
  - expect: {binding: default/train-job, state: Running, attempt: 1, checks: {budget: Ready}}
  - patch: {target: job/train, merge: {metadata: {labels: {kueue.x-k8s.io/queue-name: null}}}}
    refused: true
  - {at: 4m, expect: {binding: default/late-job, state: Admitting}}
  - delete: clusterqueue/team
  - expect: {binding: default/late-job, state: Pending}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: team}
spec:
  namespaceSelector: {}
  admissionChecksStrategy: {admissionChecks: [{name: provision}]}
  resourceGroups:
  - coveredResources: [cpu]
    flavors:
    - {name: plain, resources: [{name: cpu, nominalQuota: 8}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: team}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: AdmissionCheck
metadata: {name: budget}
spec: {controllerName: example.com/budget}
---
apiVersion: batch/v1
kind: Job
metadata: {name: etl}
spec:
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      priorityClassName: low
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: late
  labels: {kueue.x-k8s.io/queue-name: team}
  annotations: {berth.sim/arrive-at: 4m, berth.sim/admission-checks: budget}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
