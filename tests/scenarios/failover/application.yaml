# Application failover needs no taint. It counts from when a workload falls ill, and its purgeMode
# says what becomes of the old copy.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: application}
spec:
  include: [../parts/two-members.yaml]
  steps:
  - {at: 1m, patch: {target: node/east-0, merge: {spec: {unschedulable: true}}}}
  - {delete: pod/direct-0, cluster: east}
  - {delete: pod/graceful-0, cluster: east}
  - {delete: pod/kept-0, cluster: east}
  - {delete: pod/plain-0, cluster: east}
  - {at: 179s, expect: {binding: default/direct-deployment, state: Scheduled, clusters: {east: 1}}}
  - {at: 180s, expect: {binding: default/direct-deployment, state: Running, clusters: {west: 1}}}
  - expect: {binding: default/graceful-deployment, clusters: {west: 1}}
  - expect: {pod: default/graceful-1, cluster: east, state: Pending}
  - expect: {summary: {pods: {Pending: 3}}}
  - {at: 210s, expect: {summary: {pods: {Pending: 2}}}}
  - {at: 1h, expect: {pod: default/kept-1, cluster: east, state: Pending}}
  - expect: {binding: default/kept-deployment, clusters: {west: 1}}
  - apply:
      apiVersion: work.karmada.io/v1alpha2
      kind: ResourceBinding
      metadata: {name: kept-deployment}
      spec:
        resource: {apiVersion: apps/v1, kind: Deployment, namespace: default, name: kept}
        gracefulEvictionTasks: [{fromCluster: east, suppressDeletion: false}]
  - expect: {summary: {pods: {Pending: 1}}}
  - expect: {binding: default/plain-deployment, state: Scheduled, clusters: {east: 1}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: direct}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: direct}]
  propagateDeps: true
  failover: {application: {decisionConditions: {tolerationSeconds: 120}, purgeMode: Directly}}
  placement:
    clusterAffinities:
    - {affinityName: first, clusterNames: [east]}
    - {affinityName: second, clusterNames: [west]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: direct}
spec:
  replicas: 1
  selector: {matchLabels: {app: direct}}
  template:
    metadata: {labels: {app: direct}}
    spec:
      containers: [{name: main, image: direct, resources: {requests: {cpu: 1}}}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: graceful}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: graceful}]
  propagateDeps: true
  failover: {application: {decisionConditions: {tolerationSeconds: 120}, purgeMode: Gracefully}}
  placement:
    clusterAffinities:
    - {affinityName: first, clusterNames: [east]}
    - {affinityName: second, clusterNames: [west]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: graceful, annotations: {berth.sim/ready-after: 30s}}
spec:
  replicas: 1
  selector: {matchLabels: {app: graceful}}
  template:
    metadata: {labels: {app: graceful}}
    spec:
      containers: [{name: main, image: graceful, resources: {requests: {cpu: 1}}}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: kept}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: kept}]
  propagateDeps: true
  failover: {application: {decisionConditions: {tolerationSeconds: 120}, purgeMode: Never}}
  placement:
    clusterAffinities:
    - {affinityName: first, clusterNames: [east]}
    - {affinityName: second, clusterNames: [west]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: kept}
spec:
  replicas: 1
  selector: {matchLabels: {app: kept}}
  template:
    metadata: {labels: {app: kept}}
    spec:
      containers: [{name: main, image: kept, resources: {requests: {cpu: 1}}}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: plain}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: plain}]
  placement:
    clusterAffinities:
    - {affinityName: first, clusterNames: [east]}
    - {affinityName: second, clusterNames: [west]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: plain}
spec:
  replicas: 1
  selector: {matchLabels: {app: plain}}
  template:
    metadata: {labels: {app: plain}}
    spec:
      containers: [{name: main, image: plain, resources: {requests: {cpu: 1}}}]
