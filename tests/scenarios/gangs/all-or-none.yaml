# Pods that name Volcano take no room until all of them fit, or minAvailable do.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: all-or-none}
spec:
  steps:
  - {at: 10s, expect: {summary: {pods: {Running: 1}}}}
  - {at: 20s, expect: {summary: {pods: {Running: 3}}}}
  - {at: 100s, expect: {summary: {pods: {Running: 3}}}}
  - {at: 120s, expect: {binding: default/some-job, state: Finished, finishedAt: 120}}
  - {at: 120s, expect: {summary: {pods: {Running: 4}}}}
  - {at: 220s, expect: {binding: default/whole-job, state: Finished, finishedAt: 220}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 2, template: {status: {capacity: {cpu: 2, memory: 64Gi}}}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: first
  annotations: {berth.sim/run-for: 100s}
spec:
  parallelism: 1
  completions: 1
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: whole
  annotations: {berth.sim/run-for: 100s, berth.sim/arrive-at: 10s}
spec:
  parallelism: 4
  completions: 4
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, schedulerName: volcano, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: some
  annotations: {berth.sim/run-for: 100s, berth.sim/arrive-at: 20s}
spec:
  schedulerName: volcano
  minAvailable: 2
  tasks:
  - {name: w, replicas: 3, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}}
