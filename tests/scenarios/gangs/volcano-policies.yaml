# A Volcano Job restarts as its policies say, until it reaches maxRetry. It works on while it has
# minAvailable pods.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: volcano-policies}
spec:
  steps:
  - {at: 100s, delete: pod/again-0}
  - {at: 100s, expect: {pod: default/again-3, state: Running}}
  - {at: 100s, delete: pod/spare-2}
  - {at: 100s, delete: pod/ends-0}
  - {at: 100s, expect: {binding: default/ends-job, state: Finished, finishedAt: 100}}
  - {at: 200s, delete: pod/again-2}
  - {at: 200s, expect: {binding: default/again-job, state: Failed, message: maxRetry}}
  - {at: 500s, expect: {binding: default/spare-job, state: Finished, finishedAt: 500}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 32, memory: 64Gi}}}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: again
  annotations: {berth.sim/run-for: 500s}
spec:
  schedulerName: volcano
  maxRetry: 2
  policies: [{event: PodEvicted, action: RestartJob}]
  tasks:
  - {name: w, replicas: 2, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: spare
  annotations: {berth.sim/run-for: 500s}
spec:
  schedulerName: volcano
  minAvailable: 2
  tasks:
  - {name: w, replicas: 3, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: ends
  annotations: {berth.sim/run-for: 500s}
spec:
  schedulerName: volcano
  policies: [{event: '*', action: CompleteJob}]
  tasks:
  - {name: w, replicas: 2, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}}
