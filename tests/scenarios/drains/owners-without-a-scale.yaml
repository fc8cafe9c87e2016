# Kubernetes cannot tell how many bare pods, or pods of a Job, there should be. So a budget that
# needs to know lets none go, and one with a plain minAvailable does.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: owners-without-a-scale}
spec:
  steps:
  - {at: 1m, drain: node/main-0}
  - expect: {summary: {pods: {Running: 4, Terminating: 0}}}
  - {patch: {target: pdb/bare, merge: {spec: {maxUnavailable: null, minAvailable: 1}}}}
  - expect: {summary: {pods: {Running: 3, Terminating: 1}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 4, memory: 16Gi}}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: bare}
spec: {selector: {matchLabels: {app: bare}}, maxUnavailable: 1}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: batch}
spec: {selector: {matchLabels: {app: batch}}, maxUnavailable: 1}
---
apiVersion: v1
kind: Pod
metadata: {name: bare, labels: {app: bare}, annotations: {berth.sim/copies: 2}}
spec: {containers: [{name: main, image: app}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch}
spec:
  parallelism: 2
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
