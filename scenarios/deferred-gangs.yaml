# The fleet and the training jobs of deferred-preemption.yaml, as gangs. The research jobs that they
# evict are in research/, with and without checkpoints:
#
#   berth run --summary scenarios/deferred-gangs.yaml scenarios/research/every-25m.yaml
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: deferred-gangs}
spec:
  until: 24h
  controllers:
  - check: provisioning
    after: {max: 20m}
    outcome: {Ready: 0.8, Rejected: 0.2}
  steps:
  - {at: 4h, expect: {binding: default/training-0-job, state: Admitting, checks: {provisioning: Pending}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east-gpu}
spec:
  cluster: east
  count: 8
  template:
    status:
      capacity: {cpu: 96, memory: 1Ti, nvidia.com/gpu: 8}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west-gpu}
spec:
  cluster: west
  count: 8
  template:
    status:
      capacity: {cpu: 96, memory: 1Ti, nvidia.com/gpu: 8}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: jobs}
spec:
  resourceSelectors:
  - {apiVersion: batch/v1, kind: Job}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: production}
value: 1000
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: AdmissionCheck
metadata: {name: provisioning}
spec:
  controllerName: example.com/provisioning
  preemptionPolicy: AfterCheckPassedOrOnDemand
---
apiVersion: batch/v1
kind: Job
metadata:
  name: training
  annotations:
    berth.sim/gang: "true"
    berth.sim/arrive-at: 4h
    berth.sim/copies: 18
    berth.sim/arrive-every: 1h
    berth.sim/run-for: 1h
    berth.sim/admission-checks: provisioning
spec:
  parallelism: 4
  completions: 4
  template:
    spec:
      restartPolicy: Never
      priorityClassName: production
      containers:
      - name: main
        image: training
        resources:
          requests: {cpu: 64, memory: 512Gi}
          limits: {nvidia.com/gpu: 8}
