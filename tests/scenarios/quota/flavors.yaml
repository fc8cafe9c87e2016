# A flavor's labels and tolerations put pods on its nodes, its taints keep out who does not
# tolerate them, and a check with onFlavors applies to that flavor alone.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: flavors}
spec:
  include: [../parts/admission.yaml]
  steps:
  - {at: 1m, expect: {binding: default/first-job, state: Running, flavors: {cpu: owned}, checks: {}}}
  - expect: {pod: default/first-0, node: owned-0}
  - expect: {binding: default/second-job, state: Admitting, flavors: {cpu: rented}}
  - check: {binding: default/second-job, name: provision, state: Ready}
  - expect: {pod: default/second-0, state: Running, node: rented-0}
  - expect: {binding: default/third-job, state: Pending, message: untolerated taint spot}
  - expect: {binding: default/tolerant-job, state: Running, flavors: {cpu: spot}}
  - expect: {pod: default/tolerant-0, node: spot-0}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: any}
spec:
  count: 1
  template:
    status: {capacity: {cpu: 64, memory: 64Gi}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: owned}
spec:
  count: 1
  template:
    metadata: {labels: {type: owned}}
    status: {capacity: {cpu: 8, memory: 64Gi}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: rented}
spec:
  count: 1
  template:
    metadata: {labels: {type: rented}}
    spec: {taints: [{key: rented, effect: NoSchedule}]}
    status: {capacity: {cpu: 8, memory: 64Gi}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: spot}
spec:
  count: 1
  template:
    metadata: {labels: {type: spot}}
    status: {capacity: {cpu: 8, memory: 64Gi}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: owned}
spec:
  nodeLabels: {type: owned}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: rented}
spec:
  nodeLabels: {type: rented}
  tolerations: [{key: rented, operator: Exists}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: spot}
spec:
  nodeLabels: {type: spot}
  nodeTaints: [{key: spot, effect: NoSchedule}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: team}
spec:
  namespaceSelector: {}
  admissionChecksStrategy: {admissionChecks: [{name: provision, onFlavors: [rented]}]}
  resourceGroups:
  - coveredResources: [cpu]
    flavors:
    - {name: owned, resources: [{name: cpu, nominalQuota: 4}]}
    - {name: rented, resources: [{name: cpu, nominalQuota: 4}]}
    - {name: spot, resources: [{name: cpu, nominalQuota: 4}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: team}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: first
  labels: {kueue.x-k8s.io/queue-name: team}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: second
  labels: {kueue.x-k8s.io/queue-name: team}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: third
  labels: {kueue.x-k8s.io/queue-name: team}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: tolerant
  labels: {kueue.x-k8s.io/queue-name: team}
spec:
  template:
    spec:
      restartPolicy: Never
      tolerations: [{key: spot, operator: Exists}]
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
