# A NoExecute taint counts from its timeAdded: 100 s of the 300 had passed at the newest timestamp.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: dated-node-taint}
spec:
  steps:
  - {at: 198s, expect: {pod: default/web, state: Running}}
  - {at: 200s, expect: {pod: default/web, state: Terminating}}
---
apiVersion: v1
kind: Node
metadata: {name: sick, uid: sick}
spec:
  taints: [{key: node.kubernetes.io/not-ready, effect: NoExecute, timeAdded: "2025-03-01T12:00:00Z"}]
status: {capacity: {cpu: 8, memory: 32Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: new, uid: new, creationTimestamp: "2025-03-01T12:01:40Z"}
status: {capacity: {cpu: 8, memory: 32Gi, pods: 110}}
---
apiVersion: v1
kind: Pod
metadata: {name: web, uid: web}
spec:
  nodeName: sick
  containers: [{name: main, image: web}]
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
status: {phase: Running, startTime: "2025-03-01T11:00:00Z"}
