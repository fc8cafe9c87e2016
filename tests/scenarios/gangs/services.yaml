# A Rollout and a CloneSet roll at their own pace, and a RayCluster replaces even its head.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: services}
spec:
  steps:
  - {at: 100s, patch: {target: rollout/argo, merge: {spec: {template: {metadata: {labels: {version: two}}}}}}}
  - {at: 100s, patch: {target: cloneset/kruise, merge: {spec: {template: {metadata: {labels: {version: two}}}}}}}
  - {at: 100s, expect: {binding: default/argo-rollout, readyPods: 3}}
  - {at: 100s, expect: {binding: default/kruise-cloneset, readyPods: 3}}
  - {at: 100s, expect: {summary: {pods: {Running: 12}}}}
  - {at: 200s, expect: {pod: default/argo-7, state: Running}}
  - {at: 200s, expect: {pod: default/kruise-7, state: Running}}
  - {at: 200s, expect: {summary: {pods: {Running: 11}}}}
  - {at: 300s, delete: pod/ray-head-0}
  - {at: 300s, expect: {pod: default/ray-head-1, state: Running}}
  - {at: 300s, expect: {pod: default/ray-w-0, state: Running}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 32, memory: 64Gi}}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: argo
  annotations: {berth.sim/ready-after: 10s}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: apps.kruise.io/v1alpha1
kind: CloneSet
metadata:
  name: kruise
  annotations: {berth.sim/ready-after: 10s}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: ray
spec:
  headGroupSpec: {template: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}}
  workerGroupSpecs:
  - {groupName: w, replicas: 2, template: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}}
