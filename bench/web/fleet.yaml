# 100,000 bindings over 28 hours on 2,000 nodes, which are a little too few: a queue builds up, and
# urgent jobs preempt.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: hundred-thousand}
spec: {until: 28h, bindingPreemption: true}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, count: 500, template: {status: {capacity: {cpu: 16, memory: 64Gi}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west}
spec: {cluster: west, count: 500, template: {status: {capacity: {cpu: 16, memory: 64Gi}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: north}
spec: {cluster: north, count: 500, template: {status: {capacity: {cpu: 16, memory: 64Gi}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: south}
spec: {cluster: south, count: 500, template: {status: {capacity: {cpu: 16, memory: 64Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: jobs}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: Job}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: urgent}
value: 100
---
apiVersion: batch/v1
kind: Job
metadata:
  name: batch
  annotations: {berth.sim/copies: 99900, berth.sim/arrive-every: 1s, berth.sim/run-for: 140m}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: batch, resources: {requests: {cpu: 4, memory: 8Gi}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: urgent
  annotations: {berth.sim/copies: 100, berth.sim/arrive-every: 1000s, berth.sim/run-for: 1850s}
spec:
  parallelism: 4
  completions: 4
  template:
    spec:
      restartPolicy: Never
      priorityClassName: urgent
      containers: [{name: main, image: urgent, resources: {requests: {cpu: 4, memory: 8Gi}}}]
