# Sets of different names number their pods from 0, though their owners have one name.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: namesakes-number-apart}
spec:
  steps:
  - {at: 0s, expect: {pod: default/train-2, state: Running}}
  - {at: 0s, expect: {pod: default/train-master-0, state: Running}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  parallelism: 3
  template:
    spec: {restartPolicy: Never, containers: [{name: main, image: app}]}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: train}
spec:
  pytorchReplicaSpecs:
    Master: {template: {spec: {containers: [{name: pytorch, image: app}]}}}
    Worker: {template: {spec: {containers: [{name: pytorch, image: app}]}}}
