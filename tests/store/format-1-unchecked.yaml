# What format-1-unchecked.db was made from, once, by the first release, as format-1.yaml says, with
# `--until 60s`. That release stored these fields and kinds without reading them, and each is invalid.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: format-1-unchecked}
spec:
  steps:
  - at: 70s
    apply:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: late}
      spec:
        successPolicy: {rules: 3}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: v1}]}}
  - {at: 71s, expect: {binding: default/late-job, state: Running}}
  - {at: 71s, expect: {binding: default/web-deployment, state: Running}}
  - {at: 100s, expect: {binding: default/batch-job, state: Finished}}
---
apiVersion: v1
kind: Node
metadata: {name: one}
spec: {taints: [{key: a, effect: PreferNoSchedule, timeAdded: yesterday}]}
status: {capacity: {cpu: 8, memory: 8Gi, pods: 110}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, annotations: {berth.sim/run-for: 90s}}
spec:
  backoffLimitPerIndex: 1
  podFailurePolicy: {rules: [{action: Shrug}]}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: v1}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/ready-after: soon}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}, annotations: {controller.kubernetes.io/pod-deletion-cost: high}}
    spec: {containers: [{name: main, image: v1}]}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  propagateDeps: true
  failover: {application: {purgeMode: Sometimes}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly}
spec: {schedule: at night}
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterTaintPolicy
metadata: {name: none}
spec: {taints: 3}
---
apiVersion: apps.karmada.io/v1alpha1
kind: WorkloadRebalancer
metadata: {name: none}
spec: {workloads: all}
