# A running pod whose use of storage grows is evicted, whether it or its owner says so.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: storage-grows}
spec:
  until: 3m
  steps:
  - at: 1m
    patch: {target: pod/cache, merge: {metadata: {annotations: {berth.sim/storage-used: 11Gi}}}}
  - {at: 70s, expect: {pod: default/cache, state: Failed, message: low on resource}}
  - at: 2m
    patch: {target: deployment/web, merge: {metadata: {annotations: {berth.sim/storage-used: 3Gi}}}}
  - {at: 130s, expect: {binding: default/web-deployment, message: exceeds the total limit}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 4, ephemeral-storage: 10Gi}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: cache}
spec: {containers: [{name: main, image: cache}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/storage-used: 1Gi}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: web, resources: {limits: {ephemeral-storage: 2Gi}}}]}
