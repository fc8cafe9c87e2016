# A member that no Cluster declares can still fail, be patched and be deleted.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: named-member}
spec:
  include: [../parts/two-nodes.yaml]
  failoverAfter: 5m
  steps:
  - {at: 1m, fail: cluster/default}
  - expect: {summary: {pods: {Running: 0, Pending: 2}}}
  - {at: 2m, recover: cluster/default}
  - expect: {binding: default/web-deployment, state: Running}
  - patch: {target: cluster/default, merge: {metadata: {labels: {tier: gold}}}}
  - {fail: cluster/other, refused: true}
  - {at: 3m, delete: cluster/default}
  - expect: {summary: {pods: {Running: 0}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
