# What a member that is being left completes is not run again by the one that took over.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: completions-after-a-move}
spec:
  include: [../parts/two-members.yaml, ../parts/admission.yaml]
  failoverAfter: 5m
  steps:
  - expect: {binding: default/batch-job, clusters: {east: 4}}
  - {at: 3m, patch: {target: cluster/east, merge: {spec: {taints: [{key: leave, effect: NoExecute}]}}}}
  - expect: {summary: {pods: {Running: 8}}}
  # East completes four of six, before the pods in west are ready.
  - {at: 3m30s, expect: {binding: default/batch-job, activePods: 2}}
  - {at: 10m, expect: {binding: default/batch-job, state: Finished}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, annotations: {berth.sim/ready-after: 1m, berth.sim/run-for: 150s}}
spec:
  parallelism: 4
  completions: 6
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
