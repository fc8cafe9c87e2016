# A binding under quota and checks that grows is admitted again, and keeps what it has meanwhile.
# One that shrinks gives quota back.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: growth}
spec:
  include: [../parts/admission.yaml]
  steps:
  - {at: 1m, check: {binding: default/web-deployment, name: provision, state: Ready}}
  - expect: {binding: default/web-deployment, state: Running}
  - {at: 2m, patch: {target: deployment/default/web, merge: {spec: {replicas: 5}}}}
  - expect: {binding: default/web-deployment, state: Pending, message: insufficient unused quota}
  - expect: {summary: {pods: {Running: 2, Pending: 0}}}
  - {at: 3m, patch: {target: deployment/default/web, merge: {spec: {replicas: 4}}}}
  - expect: {binding: default/web-deployment, state: Admitting, attempt: 2, checks: {provision: Pending}}
  - expect: {summary: {pods: {Running: 2, Pending: 0}}}
  - {at: 4m, check: {binding: default/web-deployment, name: provision, state: Ready}}
  - expect: {summary: {pods: {Running: 4}}}
  - {at: 5m, expect: {binding: default/late-job, state: Pending}}
  - {at: 6m, patch: {target: deployment/default/web, merge: {spec: {replicas: 3}}}}
  - {at: 7m, expect: {binding: default/late-job, state: Admitting}}
  - expect: {binding: default/web-deployment, state: Running, attempt: 2}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 4
  template:
    status: {capacity: {cpu: 8, memory: 64Gi}}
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {kueue.x-k8s.io/queue-name: team}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: late
  labels: {kueue.x-k8s.io/queue-name: team}
  annotations: {berth.sim/arrive-at: 5m}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
