# A member whose overrides cannot be applied is sent nothing, and keeps what it has.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: fails}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - expect: {binding: default/web-deployment, state: Scheduled, message: nothing is sent to west}
  - expect: {summary: {pods: {Running: 1, Pending: 0}}}
  - at: 1m
    patch: {target: deployment/web, merge: {spec: {template: {spec: {nodeSelector: {}}}}}}
  - {at: 2m, expect: {binding: default/web-deployment, state: Running}}
  - expect: {pod: default/web-0, cluster: west, state: Running}
  - patch:
      target: deployment/web
      merge: {spec: {replicas: 2, template: {spec: {nodeSelector: null, hostname: web}}}}
  - {at: 3m, expect: {binding: default/web-deployment, state: Scheduled}}
  - expect: {pod: default/web-0, cluster: west, state: Running}
  - expect: {summary: {pods: {Running: 3, Pending: 0}}}
  - delete: overridepolicy/zone
  - {at: 4m, expect: {binding: default/web-deployment, state: Running}}
  - expect: {summary: {pods: {Running: 4, Pending: 0}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: zone}
spec:
  overrideRules:
  - targetCluster: {clusterNames: [west]}
    overriders: {plaintext: [{operator: remove, path: /spec/template/spec/nodeSelector}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
