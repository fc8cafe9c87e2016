# When the scheduler preempts one pod of a gang, all three lose the 50 s since their checkpoint.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: preempted-pod}
spec:
  steps:
  - {at: 250s, expect: {summary: {preemption: {lostSeconds: 150}}}}
  - {at: 350s, expect: {binding: default/urgent-job, state: Finished, finishedAt: 350}}
  - {at: 650s, expect: {binding: default/train-job, state: Finished, finishedAt: 650}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 3, memory: 64Gi}}}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 100
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  annotations: {berth.sim/gang: true, berth.sim/run-for: 500s, berth.sim/checkpoint-every: 100s}
spec:
  parallelism: 3
  completions: 3
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: urgent
  annotations: {berth.sim/run-for: 100s, berth.sim/arrive-at: 250s}
spec:
  parallelism: 1
  completions: 1
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, priorityClassName: high, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
