# A Kubeflow job replaces a pod unless its role never restarts, up to its backoffLimit.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: kubeflow-policies}
spec:
  steps:
  - {at: 100s, delete: pod/never-worker-0}
  - {at: 100s, expect: {binding: default/never-pytorchjob, state: Failed}}
  - {at: 100s, delete: pod/usual-worker-0}
  - {at: 100s, delete: pod/once-worker-0}
  - {at: 100s, expect: {binding: default/once-pytorchjob, state: Running}}
  - {at: 200s, delete: pod/once-worker-1}
  - {at: 200s, expect: {binding: default/once-pytorchjob, state: Failed, message: runPolicy.backoffLimit}}
  - {at: 300s, expect: {binding: default/late-pytorchjob, state: Failed, message: DeadlineExceeded}}
  - {at: 600s, expect: {binding: default/usual-pytorchjob, state: Finished, finishedAt: 600}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 32, memory: 64Gi}}}}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: never
  annotations: {berth.sim/run-for: 500s}
spec:
  pytorchReplicaSpecs:
    Master: {template: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: pytorch, image: app, resources: {requests: {cpu: 1}}}]}}}
    Worker: {replicas: 2, restartPolicy: Never, template: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: pytorch, image: app, resources: {requests: {cpu: 1}}}]}}}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: usual
  annotations: {berth.sim/run-for: 500s}
spec:
  pytorchReplicaSpecs:
    Master: {template: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: pytorch, image: app, resources: {requests: {cpu: 1}}}]}}}
    Worker: {replicas: 2, template: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: pytorch, image: app, resources: {requests: {cpu: 1}}}]}}}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: once
  annotations: {berth.sim/run-for: 500s}
spec:
  runPolicy: {backoffLimit: 1}
  pytorchReplicaSpecs:
    Master: {template: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: pytorch, image: app, resources: {requests: {cpu: 1}}}]}}}
    Worker: {replicas: 2, template: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: pytorch, image: app, resources: {requests: {cpu: 1}}}]}}}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: late
  annotations: {berth.sim/run-for: 500s}
spec:
  runPolicy: {activeDeadlineSeconds: 300}
  pytorchReplicaSpecs:
    Master: {template: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: pytorch, image: app, resources: {requests: {cpu: 1}}}]}}}
    Worker: {replicas: 2, template: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: pytorch, image: app, resources: {requests: {cpu: 1}}}]}}}
