# What a member adds to a request does not keep quota from coming back.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: smaller-pods-beside-limit-range}
spec:
  steps:
  - at: 50
    patch:
      target: deployment/web
      merge:
        spec:
          template: {spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}}
  - {at: 500, expect: {binding: default/j-job, state: Running}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {capacity: {cpu: 32, memory: 64Gi, pods: 110}}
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
  - coveredResources: [cpu, memory]
    flavors:
    - {name: f, resources: [{name: cpu, nominalQuota: 8}, {name: memory, nominalQuota: 3Gi}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: q}
spec: {clusterQueue: q}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: p}
spec:
  resourceSelectors:
  - {apiVersion: apps/v1, kind: Deployment}
  - {apiVersion: apps/v1, kind: StatefulSet}
  - {apiVersion: apps/v1, kind: DaemonSet}
  - {apiVersion: batch/v1, kind: Job}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
---
apiVersion: v1
kind: LimitRange
metadata: {name: l, labels: {berth.sim/cluster: east}}
spec: {limits: [{type: Container, defaultRequest: {memory: 1Gi}}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {kueue.x-k8s.io/queue-name: q}}
spec:
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 4}}}]}
  selector: {matchLabels: {app: web}}
  replicas: 2
---
apiVersion: batch/v1
kind: Job
metadata:
  name: j
  labels: {kueue.x-k8s.io/queue-name: q}
  annotations: {berth.sim/arrive-at: '10'}
spec:
  template:
    metadata: {labels: {app: j}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 4}}}], restartPolicy: Never}
  parallelism: 1
  completions: 1
