# What format-1-back-off.db was made from, once, by the first release, as format-1.yaml says, with
# `--until 120s`. It is saved during a back-off in one of two members, and during a rollout.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: format-1-back-off}
spec:
  steps:
  - {at: 5s, patch: {target: node/east-0, merge: {status: {capacity: {ephemeral-storage: 1Gi}}}}}
  - at: 90s
    patch:
      target: deployment/api
      merge:
        spec:
          template: {spec: {containers: [{name: main, image: v2, resources: {requests: {cpu: 6}}}]}}
  - {at: 121s, expect: {binding: default/api-deployment, state: Scheduled}}
  - {at: 122s, delete: pod/web-0, cluster: west}
  - {at: 122s, expect: {pod: default/web-1, state: Running}, cluster: west}
  - {at: 123s, patch: {target: node/east-0, merge: {status: {capacity: {ephemeral-storage: 99Gi}}}}}
  - {at: 189s, expect: {binding: default/web-deployment, state: Scheduled}}
  - {at: 190s, expect: {binding: default/web-deployment, state: Running}}
  - {at: 200s, patch: {target: node/north-0, merge: {status: {capacity: {cpu: 16}}}}}
  - {at: 300s, expect: {pod: default/api-1, state: Running}, cluster: north}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, template: {status: {capacity: {cpu: 8, memory: 8Gi, ephemeral-storage: 99Gi}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: north}
spec: {cluster: north, template: {status: {capacity: {cpu: 8, memory: 8Gi, ephemeral-storage: 99Gi}}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west}
spec: {cluster: west, template: {status: {capacity: {cpu: 8, memory: 8Gi, ephemeral-storage: 99Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement: {clusterAffinity: {clusterNames: [east, west]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {berth.sim/storage-used: 8Gi}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: v1}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, labels: {berth.sim/cluster: north}}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec: {containers: [{name: main, image: v1, resources: {requests: {cpu: 4}}}]}
