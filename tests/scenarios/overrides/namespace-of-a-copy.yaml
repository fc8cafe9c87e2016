# Pods follow the labels of the namespace that an override has moved them to.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: namespace-of-a-copy}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - expect: {binding: default/web-deployment, state: Scheduled}
  - {at: 1m, patch: {target: namespace/moved, merge: {metadata: {labels: {tier: b}}}}}
  - expect: {binding: default/web-deployment, state: Running}
---
apiVersion: v1
kind: Namespace
metadata: {name: moved, labels: {tier: a}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: move}
spec:
  overrideRules:
  - overriders: {plaintext: [{path: /metadata/namespace, operator: replace, value: moved}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: default}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {matchLabels: {app: web}}
            namespaceSelector: {matchLabels: {tier: a}}
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
