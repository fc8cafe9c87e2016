# A node refuses a pinned pod for a host port, its selector, a NoExecute taint or an extended
# resource, but not for a NoSchedule taint or a cordon.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: admission}
spec:
  steps:
  - expect: {pod: default/first, state: Running}
  - expect: {pod: default/same-port, state: Failed, message: NodePorts}
  - expect: {pod: default/choosy, state: Failed, message: NodeAffinity}
  - expect: {pod: default/intolerant, state: Failed, message: TaintToleration}
  - expect: {pod: default/hungry, state: Failed, message: OutOfexample.com/dongle}
  - expect: {binding: default/hungry-pod, state: Failed}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: closed}
spec:
  count: 1
  template:
    spec: {unschedulable: true, taints: [{key: special, effect: NoSchedule}]}
    status: {capacity: {cpu: 4, example.com/dongle: 1}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: broken}
spec:
  count: 1
  template:
    spec: {taints: [{key: repair, effect: NoExecute}]}
    status: {capacity: {cpu: 4, memory: 16Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: first}
spec:
  nodeName: closed-0
  containers: [{name: main, image: app, ports: [{containerPort: 80, hostPort: 80}]}]
---
apiVersion: v1
kind: Pod
metadata: {name: same-port}
spec:
  nodeName: closed-0
  containers: [{name: main, image: app, ports: [{containerPort: 80, hostPort: 80}]}]
---
apiVersion: v1
kind: Pod
metadata: {name: choosy}
spec:
  nodeName: closed-0
  nodeSelector: {disk: ssd}
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: intolerant}
spec:
  nodeName: broken-0
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: hungry}
spec:
  nodeName: closed-0
  containers: [{name: main, image: app, resources: {limits: {example.com/dongle: 2}}}]
