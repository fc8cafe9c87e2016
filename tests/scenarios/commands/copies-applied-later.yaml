# The gap between copies holds when a step applies them.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: copies-applied-later}
spec:
  steps:
  - at: 600
    apply:
    - apiVersion: v1
      kind: Pod
      metadata: {name: p, annotations: {berth.sim/copies: '3', berth.sim/arrive-every: 1m}}
      spec: {containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}
  - {expect: {summary: {pods: {Running: 1}}}}
  - {at: 660, expect: {summary: {pods: {Running: 2}}}}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {capacity: {cpu: 8, memory: 64Gi, pods: 110}}
