# A gang of a dump has worked since its last pod started, which here was a second before time 0.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: loaded}
spec:
  steps:
  - {at: 498s, expect: {summary: {pods: {Running: 2}}}}
  - {at: 499s, expect: {binding: default/train-job, state: Finished, finishedAt: 499}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  annotations: {berth.sim/gang: true, berth.sim/run-for: 500s}
spec:
  parallelism: 2
  completions: 2
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: v1
kind: Pod
metadata:
  name: train-abcde
  creationTimestamp: '2025-01-01T00:00:00Z'
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: train, uid: a, controller: true}]
spec: {nodeName: main-0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
status: {phase: Running, startTime: '2025-01-01T00:00:00Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: train-fghij
  creationTimestamp: '2025-01-01T00:00:00Z'
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: train, uid: a, controller: true}]
spec: {nodeName: main-0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
status: {phase: Running, startTime: '2025-01-01T00:05:00Z'}
