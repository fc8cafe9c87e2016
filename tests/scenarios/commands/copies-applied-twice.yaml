# Copies that are applied again while some are yet to come all end as the later version.
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 2, template: {status: {capacity: {cpu: 32, memory: 64Gi}}}}
---
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: copies-applied-twice}
spec:
  steps:
  - at: 10m
    apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: w, annotations: {berth.sim/copies: '3', berth.sim/arrive-every: 1m}}
      spec:
        replicas: 1
        selector: {matchLabels: {app: w}}
        template:
          metadata: {labels: {app: w}}
          spec: {containers: [{name: m, image: i, resources: {requests: {cpu: 1, memory: 1Gi}}}]}
  - at: 10m30s
    apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: w, annotations: {berth.sim/copies: '3', berth.sim/arrive-every: 1m}}
      spec:
        replicas: 2
        selector: {matchLabels: {app: w}}
        template:
          metadata: {labels: {app: w}}
          spec: {containers: [{name: m, image: i, resources: {requests: {cpu: 1, memory: 1Gi}}}]}
  - {expect: {summary: {pods: {Running: 2}}}}
  - {at: 1h, expect: {summary: {pods: {Running: 6}}}}
