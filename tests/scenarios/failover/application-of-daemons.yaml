# A daemon that waits for its old pod to exit is not well, so this run ends too.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: application-of-daemons}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - {at: 60s, expect: {binding: default/web-daemonset, readyPods: 0}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: DaemonSet, name: web}]
  propagateDeps: true
  failover: {application: {decisionConditions: {tolerationSeconds: 60}, purgeMode: Directly}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: web, annotations: {berth.sim/ready-after: never}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
