# One node, filled by `etl`. `train` outranks it, but is born suspended and must pass the check
# `budget`, which defers preemption. Two small jobs wait behind it.
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template:
    status: {capacity: {cpu: 10, memory: 32Gi}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 100
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: AdmissionCheck
metadata: {name: budget}
spec: {controllerName: example.com/budget, preemptionPolicy: AfterCheckPassedOrOnDemand}
---
apiVersion: batch/v1
kind: Job
metadata: {name: etl}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: etl, resources: {requests: {cpu: 8}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  annotations: {berth.sim/suspend: "true", berth.sim/admission-checks: budget}
spec:
  template:
    spec:
      priorityClassName: high
      restartPolicy: Never
      containers: [{name: main, image: train, resources: {requests: {cpu: 8}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: report
  annotations: {berth.sim/suspend: "true", berth.sim/copies: "2"}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: report, resources: {requests: {cpu: 1}}}]
