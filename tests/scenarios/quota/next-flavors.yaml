# The flavors of two resource groups are tried in every combination, until one has room. A job that
# finds none waits, and takes the first that gains some.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: next-flavors}
spec:
  include: [../parts/admission.yaml]
  steps:
  - expect: {binding: default/first-job, state: Running, flavors: {cpu: spot, nvidia.com/gpu: new}}
  - expect: {binding: default/second-job, state: Running, flavors: {cpu: firm, nvidia.com/gpu: old}}
  - expect: {binding: default/third-job, state: Pending}
  - {at: 1m, finish: default/second-job}
  - expect: {binding: default/third-job, state: Running, flavors: {cpu: firm, nvidia.com/gpu: old}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: a}
spec: {template: {metadata: {labels: {tier: spot, card: new}}, status: {capacity: {cpu: 8, nvidia.com/gpu: 1}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: b}
spec: {template: {metadata: {labels: {tier: firm, card: old}}, status: {capacity: {cpu: 8, nvidia.com/gpu: 1}}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: spot}
spec: {nodeLabels: {tier: spot}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: firm}
spec: {nodeLabels: {tier: firm}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: old}
spec: {nodeLabels: {card: old}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: new}
spec: {nodeLabels: {card: new}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: team}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors:
    - {name: spot, resources: [{name: cpu, nominalQuota: 8}]}
    - {name: firm, resources: [{name: cpu, nominalQuota: 8}]}
  - coveredResources: [nvidia.com/gpu]
    flavors:
    - {name: old, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}
    - {name: new, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: team}
---
apiVersion: batch/v1
kind: Job
metadata: {name: first, labels: {kueue.x-k8s.io/queue-name: team}}
spec:
  parallelism: 1
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}, limits: {nvidia.com/gpu: 1}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: second, labels: {kueue.x-k8s.io/queue-name: team}}
spec:
  parallelism: 1
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}, limits: {nvidia.com/gpu: 1}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: third, labels: {kueue.x-k8s.io/queue-name: team}}
spec:
  parallelism: 1
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}, limits: {nvidia.com/gpu: 1}}}]
