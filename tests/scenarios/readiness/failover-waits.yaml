# A member that is left gracefully keeps its pods until those that replace them are ready.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: failover-waits}
spec:
  include: [../parts/two-members.yaml, ../parts/admission.yaml]
  failoverAfter: 5m
  steps:
  - expect: {binding: default/web-deployment, clusters: {east: 1}}
  - {at: 5m, patch: {target: cluster/east, merge: {spec: {taints: [{key: leave, effect: NoExecute}]}}}}
  - {at: 6m59s, expect: {summary: {pods: {Running: 2}}}}
  - {at: 7m, expect: {summary: {pods: {Running: 1, Terminating: 1}}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/ready-after: 2m}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
