# A workload that a batch deletes and applies again has a new binding for the parts that follow.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: batch-rebirth}
spec:
  include: [../parts/admission.yaml, ../parts/two-nodes.yaml]
  steps:
  - apply: &job
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, annotations: {berth.sim/admission-checks: provision}}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}}
  - batch:
    - delete: job/train
    - apply: *job
    - check: &ready {binding: default/train-job, name: provision, state: Ready}
    refused: true
  - {batch: [{delete: namespace/default}, {apply: *job}, {check: *ready}], refused: true}
  - {batch: [{delete: namespace/default}, {finish: default/train-job}], refused: true}
  - expect: {binding: default/train-job, state: Admitting, attempt: 1}
  - batch: [{delete: job/train}, {apply: *job}, {suspend: default/train-job}]
  - expect: {binding: default/train-job, state: Suspended, attempt: 0}
---
apiVersion: v1
kind: Namespace
metadata: {name: default}
