# Two members, a custom Queue kind, and a rule that suspends every binding in the namespace `batch`, as a
# queue system's webhook would.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: queues}
spec:
  suspend: [{namespace: batch}]
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, count: 2, template: {status: {capacity: {cpu: 8, memory: 32Gi}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west}
spec: {cluster: west, count: 1, template: {status: {capacity: {cpu: 8, memory: 32Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterPropagationPolicy
metadata: {name: by-room}
spec:
  resourceSelectors:
  - {apiVersion: batch/v1, kind: Job}
  - {apiVersion: apps/v1, kind: Deployment}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.scheduling.example.com}
spec:
  group: scheduling.example.com
  scope: Cluster
  names: {kind: Queue, plural: queues}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              weight: {type: integer, description: The heavier queue is released first.}
    additionalPrinterColumns: [{name: Weight, type: integer, jsonPath: .spec.weight}]
---
apiVersion: scheduling.example.com/v1
kind: Queue
metadata: {name: research}
spec: {weight: 10}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: urgent}
value: 100
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  namespace: batch
  annotations: {scheduling.example.com/queue: research}
spec:
  parallelism: 3
  completions: 3
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: train, resources: {requests: {cpu: 6}}}]
