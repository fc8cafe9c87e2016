apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: history}
spec:
  until: 3000s
  controllers: [{check: deferring-a, after: 0s, outcome: Ready}, {check: deferring-b, after: 0s, outcome: Ready}, {check: anytime, after: 0s, outcome: Ready}, ]
  steps:
  - {at: 120s, patch: {target: statefulset/default/w1, merge: {spec: {template: {metadata: {annotations: {berth.sim/ready-after: '0'}}}}}}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: mid}, value: 20}
---
{apiVersion: berth.sim/v1, kind: NodePool, metadata: {name: m0-big}, spec: {cluster: m0, count: 3, zones: [a, b], template: {metadata: {labels: {size: big}}, status: {capacity: {cpu: 4, memory: 16Gi, ephemeral-storage: 10Gi, pods: 110, nvidia.com/gpu: 4}}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: w1, labels: {app: green}, annotations: {berth.sim/admission-checks: 'anytime', berth.sim/ready-after: never, berth.sim/arrive-at: 60}}, spec: {replicas: 3,  selector: {matchLabels: {of: w1}}, template: {metadata: {labels: {app: green, of: w1}}, spec: {priorityClassName: mid, terminationGracePeriodSeconds: 60, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}, updateStrategy: {rollingUpdate: {partition: 2}}}}
