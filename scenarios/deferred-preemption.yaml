# A day of a busy GPU fleet. Research jobs keep it full; production training outranks them, but must
# first pass a provisioning check that is slow and sometimes fails. Evicting at once, as Kueue does,
# destroys work for jobs that then never start. Deferring the eviction does not:
#
#   berth run --summary --set preemptionTiming=Eager    scenarios/deferred-preemption.yaml
#   berth run --summary --set preemptionTiming=Deferred scenarios/deferred-preemption.yaml
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: deferred-preemption}
spec:
  until: 24h
  checkRetry: {delay: 10m, limit: 3}
  controllers:
  - check: provisioning
    after: {min: 10m, max: 40m}
    outcome: {Ready: 0.6, Retry: 0.25, Rejected: 0.15}
  steps: # these hold under either timing
  - {at: 3h, expect: {summary: {pods: {Running: 32}, preemption: {victims: 0}}}}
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
  name: research
  annotations: {berth.sim/copies: 144, berth.sim/arrive-every: 10m, berth.sim/run-for: 3h}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: research
        resources:
          requests: {cpu: 32, memory: 256Gi}
          limits: {nvidia.com/gpu: 4}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: training
  annotations:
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
