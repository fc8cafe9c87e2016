apiVersion: berth.sim/v1
kind: Scenario
spec:
  steps:
  - apply: {apiVersion: v1, kind: Namespace, metadata: {generateName: a-}}
  - batch: [{patch: {target: secret/a, merge: {data: {a: b}}}}, {apply: {apiVersion: v1, kind: Secret, data: {a: b}}}]
---
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {generateName: a-}, spec: {os: {name: linux}, containers: [{name: c, image: i}]}}
- {apiVersion: v1, kind: Node, metadata: {name: a, labels: {kubernetes.io/os: windows}, annotations: {berth.sim/copies: 2}}}
- {apiVersion: v1, kind: Namespace, metadata: {name: a-0}}
