# A RayJob and a SparkApplication replace a worker, and start over or fail without their head or driver.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: heads-and-drivers}
spec:
  steps:
  - {at: 100s, delete: pod/once-w-0}
  - {at: 100s, expect: {binding: default/once-rayjob, state: Running}}
  - {at: 100s, delete: pod/twice-head-0}
  - {at: 100s, expect: {pod: default/twice-w-3, state: Running}}
  - {at: 100s, delete: pod/etl-executor-0}
  - {at: 100s, expect: {binding: default/etl-sparkapplication, state: Running}}
  - {at: 100s, delete: pod/retried-driver-0}
  - {at: 200s, delete: pod/once-head-0}
  - {at: 200s, expect: {binding: default/once-rayjob, state: Failed}}
  - {at: 200s, delete: pod/etl-driver-0}
  - {at: 200s, expect: {binding: default/etl-sparkapplication, state: Failed}}
  - {at: 600s, expect: {binding: default/twice-rayjob, state: Finished, finishedAt: 600}}
  - {at: 660s, expect: {binding: default/retried-sparkapplication, state: Finished, finishedAt: 660}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 32, memory: 64Gi}}}}
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: once
  annotations: {berth.sim/run-for: 500s}
spec:
  entrypoint: train
  submissionMode: HTTPMode
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    headGroupSpec: {template: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}}
    workerGroupSpecs:
    - {groupName: w, replicas: 2, template: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}}
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: twice
  annotations: {berth.sim/run-for: 500s}
spec:
  entrypoint: train
  submissionMode: HTTPMode
  shutdownAfterJobFinishes: true
  backoffLimit: 1
  rayClusterSpec:
    headGroupSpec: {template: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}}
    workerGroupSpecs:
    - {groupName: w, replicas: 2, template: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: etl
  annotations: {berth.sim/run-for: 500s}
spec:
  type: Scala
  mode: cluster
  image: spark
  sparkVersion: 4.0.0
  mainApplicationFile: local:///app.jar
  driver: {cores: 1, memory: 512m}
  executor: {instances: 2, cores: 1, memory: 512m}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: retried
  annotations: {berth.sim/run-for: 500s}
spec:
  type: Scala
  mode: cluster
  image: spark
  sparkVersion: 4.0.0
  mainApplicationFile: local:///app.jar
  restartPolicy: {type: OnFailure, onFailureRetries: 1, onFailureRetryInterval: 60}
  driver: {cores: 1, memory: 512m}
  executor: {instances: 2, cores: 1, memory: 512m}
