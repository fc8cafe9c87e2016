# A rule picks its JobSet's action by the Job that has failed, and by why.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: job-set-rules}
spec:
  steps:
  - {at: 100s, delete: pod/train-workers-0, eviction: true}
  - {at: 100s, expect: {pod: default/train-driver-0, state: Running}}
  - {at: 200s, delete: pod/train-workers-1}
  - {at: 200s, expect: {pod: default/train-driver-1, state: Running}}
  - {at: 300s, delete: pod/train-driver-1}
  - {at: 300s, expect: {binding: default/train-jobset, state: Failed}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 32, memory: 64Gi}}}}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
  annotations: {berth.sim/run-for: 500s}
spec:
  failurePolicy: {maxRestarts: 5, rules: [{name: driver, action: FailJobSet, targetReplicatedJobs: [driver]}]}
  replicatedJobs:
  - name: driver
    replicas: 1
    template:
      spec:
        parallelism: 1
        completions: 1
        backoffLimit: 0
        template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
  - name: workers
    replicas: 1
    template:
      spec:
        parallelism: 2
        completions: 2
        backoffLimit: 0
        podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
        template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
