# Once an eviction is scheduled, tolerated taints that come and go do not move it.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: eviction-keeps-its-time}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {at: 1m, patch: {target: node/main-0, merge: {spec: {taints: [{key: a, effect: NoExecute}]}}}}
  - {at: 70s, patch: {target: node/main-0, merge: {spec: {taints: [{key: short, effect: NoExecute}]}}}}
  - {at: 75s, patch: {target: node/main-0, merge: {spec: {taints: [{key: long, effect: NoExecute}]}}}}
  - {at: 119s, expect: {pod: default/app, state: Running}}
  - {at: 120s, expect: {pod: default/app, state: Terminating}}
---
apiVersion: v1
kind: Pod
metadata: {name: app}
spec:
  nodeName: main-0
  containers: [{name: main, image: app}]
  tolerations:
  - {key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
  - {key: short, operator: Exists, effect: NoExecute, tolerationSeconds: 1}
  - {key: long, operator: Exists, effect: NoExecute, tolerationSeconds: 600}
