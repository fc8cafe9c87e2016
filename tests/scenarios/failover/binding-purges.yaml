# A ResourceBinding that comes without its policy says for itself how it leaves a member.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: binding-purges}
spec:
  include: [../parts/two-members.yaml]
  failoverAfter: 5m
  steps:
  - at: 1m
    patch: {target: cluster/east, merge: {spec: {taints: [{key: repair, effect: NoExecute}]}}}
  - expect: {summary: {pods: {Running: 0, Terminating: 2}}}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: web-deployment}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: default, name: web}
  replicas: 2
  placement: {clusterAffinity: {clusterNames: [east]}}
  failover: {cluster: {purgeMode: Directly}}
