# A policy that does not claim a running binding does not rank it anew.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: other-policy-keeps-rank}
spec:
  include: [../parts/admission.yaml]
  steps:
  - {at: 1m, patch: {target: workloadpriorityclass/team, merge: {value: 1}}}
  - apply:
      apiVersion: policy.karmada.io/v1alpha1
      kind: PropagationPolicy
      metadata: {name: other}
      spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], placement: {}}
  - expect: {binding: default/web-deployment, policy: all, priority: 100}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 8, memory: 64Gi}}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: team}
value: 100
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {kueue.x-k8s.io/priority-class: team}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
