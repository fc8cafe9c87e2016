# A Duplicated binding asks for as many copies as the roomiest region has members, as of now.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: copies-follow-regions}
spec:
  include: [../parts/two-regions.yaml]
  steps:
  - delete: deployment/web
  - patch:
      target: propagationpolicy/one-member
      merge:
        spec:
          placement:
            replicaScheduling: null
            spreadConstraints:
            - {spreadByField: region, minGroups: 1, maxGroups: 1}
            - {spreadByField: cluster, minGroups: 1, maxGroups: 2}
  - {at: 1m, expect: {binding: default/copied-deployment, state: Pending, message: request (8)}}
  - patch: {target: node/north-b-0, merge: {spec: {unschedulable: true}}}
  - patch: {target: node/north-a-0, merge: {spec: {unschedulable: true}}}
  - expect: {binding: default/copied-deployment, state: Running, clusters: {south-a: 2}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: plain}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: one}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 4}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: one}
spec: {clusterQueue: one}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: copied
  labels: {kueue.x-k8s.io/queue-name: one}
  annotations: {berth.sim/arrive-at: 30s}
spec:
  replicas: 2
  selector: {matchLabels: {app: copied}}
  template:
    metadata: {labels: {app: copied}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
