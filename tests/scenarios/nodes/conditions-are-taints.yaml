# A node under pressure takes no pod, though nobody wrote its taint. A pool's node has a kubelet's
# beta labels.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: conditions-are-taints}
spec:
  include: [../parts/two-nodes.yaml]
  steps:
  - {expect: {pod: default/new, state: Pending, message: untolerated taint}}
  - {expect: {pod: default/old, state: Running}}
---
apiVersion: v1
kind: Node
metadata: {name: pressed, labels: {disk: full}}
status:
  capacity: {cpu: 4, pods: 10}
  conditions: [{type: DiskPressure, status: "True"}]
---
apiVersion: v1
kind: Pod
metadata: {name: new}
spec: {nodeSelector: {disk: full}, containers: [{name: main, image: app}]}
---
apiVersion: v1
kind: Pod
metadata: {name: old}
spec: {nodeSelector: {beta.kubernetes.io/os: linux}, containers: [{name: main, image: app}]}
