# A policy selects a group by its pods, and overrides change each. Moving does not use them up.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: members}
spec:
  include: [../parts/team-queue.yaml]
  failoverAfter: 1m
  steps:
  - {at: 5s, expect: {binding: default/crew-podgroup, state: Running, clusters: {east: 3}}}
  - {at: 10s, patch: {target: propagationpolicy/pods, merge: {spec: {placement: {clusterAffinity: {clusterNames: [west]}}}}}}
  - {at: 60s, expect: {binding: default/crew-podgroup, state: Running, clusters: {west: 3}}}
  - {at: 60s, expect: {pod: default/driver, node: west-0}}
  - {at: 70s, patch: {target: propagationpolicy/pods, merge: {spec: {placement: {clusterAffinity: {clusterNames: [east, west]}}}}}}
  - {at: 80s, fail: cluster/west}
  - {at: 20m, expect: {binding: default/crew-podgroup, state: Running, clusters: {east: 3}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, count: 1, template: {status: {capacity: {cpu: 32, memory: 64Gi}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west}
spec: {cluster: west, count: 1, template: {status: {capacity: {cpu: 32, memory: 64Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: pods}
spec:
  resourceSelectors: [{apiVersion: v1, kind: Pod}]
  placement:
    clusterAffinity: {clusterNames: [east]}
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: larger}
spec:
  resourceSelectors: [{apiVersion: v1, kind: Pod}]
  overrideRules:
  - targetCluster: {clusterNames: [west]}
    overriders: {plaintext: [{path: /spec/containers/0/resources/requests/cpu, operator: replace, value: 2}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: worker
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: crew}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "3", berth.sim/copies: 2}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: driver
  labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: crew}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "3"}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]}
