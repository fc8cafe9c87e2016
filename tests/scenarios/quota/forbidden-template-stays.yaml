# A template that is not admitted is not sent, even if the member would now refuse the old one.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: forbidden-template-stays}
spec:
  steps:
  - at: 2m
    patch:
      target: deployment/web
      merge:
        spec:
          template: {spec: {containers: [{name: main, image: v2, resources: {requests: {cpu: 3}}}]}}
  - {at: 3m, expect: {binding: default/web-deployment, state: Pending}}
  - {at: 3m, expect: {pod: default/web-0, state: Running}}
  - {at: 3m, expect: {pod: default/web-1, state: Running}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec: {cluster: east, template: {status: {capacity: {cpu: 16, memory: 64Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: all}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  placement:
    replicaScheduling: {replicaSchedulingType: Duplicated}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: plain}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: team}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 2}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: team}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {kueue.x-k8s.io/queue-name: team}}
spec:
  replicas: 2
  strategy: {type: Recreate}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: least, annotations: {berth.sim/arrive-at: 30s}}
spec: {limits: [{type: Container, min: {cpu: 2}}]}
