# The first rule that matches a failed pod decides, once the pod has gone. A deleted pod is killed,
# and a drained one is also disrupted.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: failure-policy}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, drain: node/main-0}
  - {at: 99s, expect: {binding: default/batch-job, activePods: 0}}
  - {at: 100s, expect: {pod: default/batch-1, state: Running}}
  - delete: pod/batch-1
  - {at: 129s, expect: {binding: default/batch-job, state: Scheduled}}
  - {at: 130s, expect: {binding: default/batch-job, state: Failed, message: exit code 137 matching FailJob rule at index 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch}
spec:
  backoffLimit: 0
  podFailurePolicy:
    rules:
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}
    - {action: FailJob, onExitCodes: {operator: NotIn, values: [42]}}
  template:
    metadata: {labels: {app: batch}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
