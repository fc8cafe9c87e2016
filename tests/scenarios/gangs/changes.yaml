# A gang follows a new run-for, starts over when it grows, and is deleted after its time to live.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: changes}
spec:
  steps:
  - {at: 100s, patch: {target: jobset/short, merge: {metadata: {annotations: {berth.sim/run-for: 200s}}}}}
  - {at: 100s, patch: {target: pytorchjob/grows, merge: {spec: {pytorchReplicaSpecs: {Worker: {replicas: 3}}}}}}
  - {at: 200s, expect: {binding: default/short-jobset, state: Finished, finishedAt: 200}}
  - {at: 259s, expect: {binding: default/short-jobset, state: Finished}}
  - {at: 260s, delete: jobset/short, refused: true}
  - {at: 600s, expect: {binding: default/grows-pytorchjob, state: Finished, finishedAt: 600}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 32, memory: 64Gi}}}}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: short
  annotations: {berth.sim/run-for: 500s}
spec:
  ttlSecondsAfterFinished: 60
  replicatedJobs:
  - name: w
    replicas: 1
    template:
      spec:
        parallelism: 2
        completions: 2
        template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: grows
  annotations: {berth.sim/run-for: 500s}
spec:
  pytorchReplicaSpecs:
    Master: {template: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: pytorch, image: app, resources: {requests: {cpu: 1}}}]}}}
    Worker: {replicas: 2, template: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: pytorch, image: app, resources: {requests: {cpu: 1}}}]}}}
