# A Volcano policy with a timeout acts only if a pod is still pending by then.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: volcano-timeouts}
spec:
  steps:
  - {at: 59s, expect: {binding: default/large-job, state: Scheduled}}
  - {at: 60s, expect: {binding: default/large-job, state: Failed, message: stayed pending}}
  - {at: 100s, delete: pod/patient-0}
  - {at: 200s, expect: {binding: default/patient-job, state: Running}}
  - {at: 300s, drain: node/main-0}
  - {at: 359s, expect: {binding: default/patient-job, state: Scheduled}}
  - {at: 360s, expect: {binding: default/patient-job, state: Failed}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 4, memory: 64Gi}}}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: patient
  annotations: {berth.sim/run-for: 500s}
spec:
  schedulerName: volcano
  policies: [{event: PodEvicted, action: TerminateJob, timeout: 1m}]
  tasks:
  - {name: w, replicas: 2, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: large
  annotations: {berth.sim/run-for: 500s}
spec:
  schedulerName: volcano
  policies: [{event: PodPending, action: AbortJob, timeout: 1m}]
  tasks:
  - {name: w, replicas: 5, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}}
