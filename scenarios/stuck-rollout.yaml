# A rollout to a template that cannot fit stops, and the old pods go on serving.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: stuck-rollout}
spec:
  steps:
  - at: 1m
    patch:
      target: deployment/web
      merge:
        spec:
          template:
            spec: {containers: [{name: main, image: "web:2", resources: {requests: {cpu: 64}}}]}
  # Two old pods have made way, and three new ones are the surge.
  - {at: 2m, expect: {summary: {pods: {Running: 8, Pending: 5}}}}
  # The old template replaces what a node takes with it.
  - {at: 3m, fail: node/main-0, outOfService: true}
  - expect: {summary: {pods: {Running: 8, Pending: 5}}}
  # Five more replicas are shared in proportion.
  - {at: 4m, patch: {target: deployment/web, merge: {spec: {replicas: 15}}}}
  - expect: {summary: {pods: {Running: 11, Pending: 7}}}
  # Going back keeps the pods that run.
  - at: 5m
    patch:
      target: deployment/web
      merge:
        spec:
          template:
            spec: {containers: [{name: main, image: "web:1", resources: {requests: {cpu: 1}}}]}
  - expect: {summary: {pods: {Running: 15, Pending: 0, Terminating: 0}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 3, template: {status: {capacity: {cpu: 16, memory: 64Gi}}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 10
  strategy: {rollingUpdate: {maxSurge: 3, maxUnavailable: 2}}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: "web:1", resources: {requests: {cpu: 1}}}]}
