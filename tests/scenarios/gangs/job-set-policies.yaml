# A JobSet replaces a pod within its Job's backoffLimit. Beyond that its failurePolicy decides.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: job-set-policies}
spec:
  steps:
  - {at: 100s, delete: pod/plain-0}
  - {at: 100s, expect: {binding: default/plain-jobset, state: Failed, message: backoffLimit}}
  - {at: 100s, delete: pod/again-1}
  - {at: 100s, expect: {pod: default/again-3, state: Running}}
  - {at: 100s, delete: pod/free-0}
  - {at: 100s, delete: pod/each-0}
  - {at: 200s, delete: pod/again-2}
  - {at: 200s, expect: {binding: default/again-jobset, state: Failed, message: maxRestarts}}
  - {at: 200s, delete: pod/free-2}
  - {at: 200s, delete: pod/each-2}
  - {at: 300s, expect: {binding: default/each-jobset, state: Running}}
  - {at: 300s, delete: pod/each-6}
  - {at: 300s, expect: {binding: default/each-jobset, state: Failed}}
  - {at: 700s, expect: {binding: default/free-jobset, state: Finished, finishedAt: 700}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 32, memory: 64Gi}}}}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: plain
  annotations: {berth.sim/run-for: 500s}
spec:
  replicatedJobs:
  - name: w
    replicas: 1
    template:
      spec:
        parallelism: 2
        completions: 2
        backoffLimit: 0
        template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: again
  annotations: {berth.sim/run-for: 500s}
spec:
  failurePolicy: {maxRestarts: 1}
  replicatedJobs:
  - name: w
    replicas: 1
    template:
      spec:
        parallelism: 2
        completions: 2
        backoffLimit: 0
        template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: free
  annotations: {berth.sim/run-for: 500s}
spec:
  failurePolicy: {rules: [{name: always, action: RestartJobSetAndIgnoreMaxRestarts}]}
  replicatedJobs:
  - name: w
    replicas: 1
    template:
      spec:
        parallelism: 2
        completions: 2
        backoffLimit: 0
        template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: each
  annotations: {berth.sim/run-for: 500s}
spec:
  replicatedJobs:
  - name: w
    replicas: 2
    template:
      spec:
        parallelism: 2
        completions: 2
        backoffLimit: 1
        template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
