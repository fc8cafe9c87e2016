# A binding that needs two members of three takes the two with the fewest victims, although the
# small jobs of the third started last.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: cheapest-members}
spec:
  include: [../parts/admission.yaml, ../parts/two-members.yaml]
  bindingPreemption: true
  steps:
  - {at: 2m, expect: {binding: default/train-job, state: Running, clusters: {east: 1, west: 1}}}
  - expect: {summary: {preemption: {victims: 2}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: north}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: north}
spec: {cluster: north, count: 1, template: {status: {capacity: {cpu: 8, memory: 32Gi}}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: etl, labels: {berth.sim/cluster: east}, annotations: {berth.sim/arrive-at: 0}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: api, labels: {berth.sim/cluster: west}, annotations: {berth.sim/arrive-at: 0}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: small, labels: {berth.sim/cluster: north}, annotations: {berth.sim/arrive-at: 1, berth.sim/copies: 2}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: train, annotations: {berth.sim/arrive-at: 1m}}
spec:
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: 8}}}]
