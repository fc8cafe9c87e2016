# A StatefulSet that is stuck cannot shrink, so it keeps the quota of the pods that run on.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: stuck-set-keeps-quota}
spec:
  steps:
  - {at: 5, patch: {target: sts/web, merge: {spec: {template: {spec: {nodeSelector: {disk: none}}}}}}}
  - {at: 10, delete: pod/web-0}
  - {at: 100, patch: {target: sts/web, merge: {spec: {replicas: 1}}}}
  - {at: 200, expect: {binding: default/other-job, state: Pending}}
  - patch: {target: sts/web, merge: {spec: {template: {spec: {nodeSelector: null}}}}}
  - delete: pod/web-0
  - {at: 400, expect: {binding: default/other-job, state: Running}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: a}
spec: {count: 3, template: {status: {capacity: {cpu: 8}}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: web, labels: {kueue.x-k8s.io/queue-name: q}}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 2}}}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: other, labels: {kueue.x-k8s.io/queue-name: q}}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: m, image: a, resources: {requests: {cpu: 6}}}]}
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
  resourceGroups:
  - {coveredResources: [cpu], flavors: [{name: f, resources: [{name: cpu, nominalQuota: 8}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: q}
spec: {clusterQueue: q}
