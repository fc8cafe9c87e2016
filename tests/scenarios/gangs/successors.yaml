# Each interrupted pod's work passes to a successor. Under an Indexed Job it stays with its index, so
# index 1 starts from nothing once index 0 has resumed and ended.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: successors}
spec:
  steps:
  - {at: 250s, delete: pod/any-0}
  - {at: 250s, delete: pod/indexed-0}
  - {at: 499s, expect: {summary: {pods: {Running: 3}}}}
  - {at: 500s, expect: {summary: {pods: {Running: 2}}}}
  - {at: 560s, expect: {binding: default/any-job, state: Finished, finishedAt: 560}}
  - {at: 560s, expect: {pod: default/indexed-2, state: Running}}
  - {at: 1060s, expect: {binding: default/indexed-job, state: Finished, finishedAt: 1060}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: any
  annotations: {berth.sim/run-for: 500s, berth.sim/checkpoint-every: 100s}
spec:
  parallelism: 2
  completions: 2
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: indexed
  annotations: {berth.sim/run-for: 500s, berth.sim/checkpoint-every: 100s}
spec:
  parallelism: 1
  completions: 2
  completionMode: Indexed
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
