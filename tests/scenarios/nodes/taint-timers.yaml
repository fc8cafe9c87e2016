# A NoExecute taint evicts at once, after tolerationSeconds, or never. Changing the seconds moves
# the eviction, and lifting the taint calls it off.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: taint-timers}
spec:
  steps:
  - {at: 1m, patch: {target: node/main-0, merge: {spec: {taints: [{key: repair, effect: NoExecute}]}}}}
  - expect: {pod: default/intolerant, state: Terminating}
  - at: 70s
    patch:
      target: pod/default/extended
      merge: {spec: {tolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 600}]}}
  - {at: 119s, expect: {pod: default/brief, state: Running}}
  - {at: 2m, expect: {pod: default/brief, state: Terminating}}
  - expect: {pod: default/extended, state: Running}
  - {at: 5m, patch: {target: node/main-0, merge: {spec: {taints: null}}}}
  - {at: 1h, expect: {pod: default/extended, state: Running}}
  - expect: {pod: default/patient, state: Running}
  # The two implicit tolerations outlast a patch, and allow five minutes.
  - patch:
      target: node/main-0
      merge: {spec: {taints: [{key: node.kubernetes.io/not-ready, effect: NoExecute}]}}
  - {at: 1h4m59s, expect: {pod: default/extended, state: Running}}
  - {at: 1h5m, expect: {pod: default/extended, state: Terminating}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: intolerant}
spec:
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: brief}
spec:
  tolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: extended}
spec:
  tolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: patient}
spec:
  tolerations: [{key: repair, operator: Exists, effect: NoExecute}]
  containers: [{name: main, image: app}]
