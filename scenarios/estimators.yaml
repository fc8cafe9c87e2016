# One workload under the three estimators. Each of its 8 replicas needs 3 cores and host port 8080.
#
#   member      nodes           General   Accurate   Exact
#   fragments   12 x 2 cores          8          0       0   no node has 3 cores
#   giant        1 x 48 cores        16         16       1   the port is free only once
#   regular      8 x 3 cores          8          8       8
#
#   berth run scenarios/estimators.yaml                             all 8 run
#   berth run --set estimator=Accurate scenarios/estimators.yaml    4 run, and 4 are stranded
#   berth run --set estimator=General scenarios/estimators.yaml     3 run, and 5 are stranded
#
# The expectation is that of Exact, the default, so the other two runs fail it.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: estimators}
spec:
  steps:
  - expect: {binding: default/gateway-deployment, state: Running, clusters: {giant: 1, regular: 7}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: fragments}
spec: {cluster: fragments, count: 12, template: {status: {capacity: {cpu: 2, memory: 64Gi}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: giant}
spec: {cluster: giant, count: 1, template: {status: {capacity: {cpu: 48, memory: 64Gi}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: regular}
spec: {cluster: regular, count: 8, template: {status: {capacity: {cpu: 3, memory: 64Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: gateway}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: gateway}]
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gateway}
spec:
  replicas: 8
  selector: {matchLabels: {app: gateway}}
  template:
    metadata: {labels: {app: gateway}}
    spec:
      containers:
      - name: main
        image: gateway
        ports: [{containerPort: 8080, hostPort: 8080}]
        resources: {requests: {cpu: 3}}
