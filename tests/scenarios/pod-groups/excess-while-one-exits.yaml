# A pod for a full role is turned away, and the pod that is exiting from another role gives up its object.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: excess-while-one-exits}
spec:
  include: [../parts/team-queue.yaml]
  steps:
  - {at: 10s, drain: node/b-0}
  - at: 20s
    apply:
      apiVersion: v1
      kind: Pod
      metadata:
        name: spare
        labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: crew}
        annotations: {kueue.x-k8s.io/pod-group-total-count: "2"}
      spec: {nodeSelector: {pool: a}, containers: [{name: main, image: app}]}
  - {at: 25s, expect: {pod: default/second, state: Terminating}}
  - {at: 1m, expect: {binding: default/crew-podgroup, state: Scheduled, readyPods: 1}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: a}
spec: {count: 1, template: {metadata: {labels: {pool: a}}, status: {capacity: {cpu: 4, memory: 8Gi}}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: first
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: crew}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2"}
spec: {nodeSelector: {pool: a}, containers: [{name: main, image: app}]}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: b}
spec: {count: 1, template: {metadata: {labels: {pool: b}}, status: {capacity: {cpu: 4, memory: 8Gi}}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: second
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: crew}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2"}
spec: {nodeSelector: {pool: b}, containers: [{name: main, image: app}]}
