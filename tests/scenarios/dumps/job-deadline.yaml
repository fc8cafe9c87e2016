# The deadline of a Job in a dump runs from its startTime: it has a minute left.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: job-deadline}
spec: {steps: [{at: 120, expect: {binding: default/j-job, state: Failed}}]}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {capacity: {cpu: 8, memory: 64Gi, pods: 110}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: j, uid: u-j, creationTimestamp: '2025-01-01T00:00:00Z'}
spec:
  template:
    metadata: {labels: {app: j}}
    spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}], restartPolicy: Never}
  parallelism: 1
  completions: 1
  activeDeadlineSeconds: 600
status: {active: 1, startTime: '2025-01-01T00:00:00Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: j-a
  uid: u-j-a
  labels: {app: j}
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: j, uid: u-j, controller: true}]
spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}], nodeName: a}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: late, uid: l, creationTimestamp: '2025-01-01T00:09:00Z'}
spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}
