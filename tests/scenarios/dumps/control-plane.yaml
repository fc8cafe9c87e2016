# A control plane's dump beside its members': nothing is made, moved or counted twice, though a
# first pass would divide evenly. Later changes start from the recorded decision.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: control-plane}
spec:
  steps:
  - expect: {binding: default/web-deployment, state: Running, policy: web, clusters: {east: 2}}
  - expect: {summary: {bindings: {Running: 1}, pods: {Running: 2, Pending: 0, Terminating: 0}}}
  - expect: {pod: default/web-5d8f-abcde, cluster: east, state: Running}
  - {at: 1m, patch: {target: deployment/default/web, merge: {spec: {replicas: 3}}}}
  - expect: {binding: default/web-deployment, state: Running, clusters: {east: 2, west: 1}}
  - expect: {summary: {pods: {Running: 3, Terminating: 0}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, count: 1, template: {status: {capacity: {cpu: 8, memory: 32Gi}}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west}
spec: {cluster: west, count: 1, template: {status: {capacity: {cpu: 8, memory: 32Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, uid: fleet-web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: web-deployment
  uid: fleet-binding
  labels: {propagationpolicy.karmada.io/permanent-id: fleet-policy}
  annotations:
    propagationpolicy.karmada.io/name: web
    propagationpolicy.karmada.io/namespace: default
    policy.karmada.io/applied-placement: >-
      {"replicaScheduling": {"replicaSchedulingType": "Divided",
      "replicaDivisionPreference": "Weighted",
      "weightPreference": {"dynamicWeight": "AvailableReplicas"}}}
  ownerReferences:
  - {apiVersion: apps/v1, kind: Deployment, name: web, uid: fleet-web, controller: true}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: default, name: web, uid: fleet-web}
  replicas: 2
  replicaRequirements: {resourceRequest: {cpu: "1"}}
  clusters: [{name: east, replicas: 2}]
  conflictResolution: Abort
  schedulerName: default-scheduler
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
status: {lastScheduledTime: "2026-03-01T10:00:00Z"}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  uid: east-web
  labels: {berth.sim/cluster: east, karmada.io/managed: "true"}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-5d8f
  uid: east-set
  labels: {berth.sim/cluster: east, app: web, pod-template-hash: 5d8f}
  ownerReferences:
  - {apiVersion: apps/v1, kind: Deployment, name: web, uid: east-web, controller: true}
spec:
  replicas: 2
  selector: {matchLabels: {app: web, pod-template-hash: 5d8f}}
  template:
    metadata: {labels: {app: web, pod-template-hash: 5d8f}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web-5d8f-abcde
  uid: east-abcde
  labels: {berth.sim/cluster: east, app: web, pod-template-hash: 5d8f}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web-5d8f, uid: east-set, controller: true}
spec:
  nodeName: east-0
  containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-5d8f-fghij
  uid: east-fghij
  labels: {berth.sim/cluster: east, app: web, pod-template-hash: 5d8f}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web-5d8f, uid: east-set, controller: true}
spec:
  nodeName: east-0
  containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
status: {phase: Running}
