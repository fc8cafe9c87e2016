# A region goes dark. The shop prefers Europe and falls back on America; the edge proxy runs
# everywhere. After `failoverAfter` the shop moves, and it stays away until it is rebalanced.
#
#   berth run scenarios/regional-outage.yaml
#   berth explain binding/default/shop-deployment --at 15m scenarios/regional-outage.yaml
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: regional-outage}
spec:
  failoverAfter: 5m
  steps:
  - expect: {binding: default/shop-deployment, state: Running, clusters: {dublin: 4, paris: 8}}
  - at: 10m
    batch: [{fail: cluster/dublin}, {fail: cluster/paris}]
  # Nothing moves at first: the region may come back.
  - expect: {binding: default/shop-deployment, state: Scheduled, clusters: {dublin: 4, paris: 8}}
  - expect: {summary: {pods: {Running: 2}}}
  - at: 15m
    expect: {binding: default/shop-deployment, state: Running, clusters: {ohio: 6, oregon: 6}}
  - expect: {binding: default/edge-deployment, state: Running, clusters: {ohio: 1, oregon: 1}}
  - at: 1h
    batch: [{recover: cluster/dublin}, {recover: cluster/paris}]
  # A duplicated workload returns by itself. A divided one has all its replicas, so it stays.
  - expect:
      binding: default/edge-deployment
      clusters: {dublin: 1, ohio: 1, oregon: 1, paris: 1}
  - expect: {binding: default/shop-deployment, clusters: {ohio: 6, oregon: 6}}
  - {at: 2h, rebalance: default/shop-deployment}
  - expect: {binding: default/shop-deployment, state: Running, clusters: {dublin: 4, paris: 8}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: dublin}
spec: {region: europe}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: dublin}
spec: {cluster: dublin, count: 2, template: {status: {capacity: {cpu: 8500m, memory: 32Gi}}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: paris}
spec: {region: europe}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: paris}
spec: {cluster: paris, count: 4, template: {status: {capacity: {cpu: 8500m, memory: 32Gi}}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: ohio}
spec: {region: america}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: ohio}
spec: {cluster: ohio, count: 2, template: {status: {capacity: {cpu: 8500m, memory: 32Gi}}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: oregon}
spec: {region: america}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: oregon}
spec: {cluster: oregon, count: 2, template: {status: {capacity: {cpu: 8500m, memory: 32Gi}}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: shop}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: shop}]
  placement:
    clusterAffinities:
    - affinityName: home
      fieldSelector: {matchExpressions: [{key: region, operator: In, values: [europe]}]}
    - affinityName: away
      fieldSelector: {matchExpressions: [{key: region, operator: In, values: [america]}]}
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: edge}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: edge}]
  placement:
    replicaScheduling: {replicaSchedulingType: Duplicated}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  replicas: 12
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers: [{name: main, image: shop, resources: {requests: {cpu: 2}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: edge}
spec:
  replicas: 1
  selector: {matchLabels: {app: edge}}
  template:
    metadata: {labels: {app: edge}}
    spec:
      containers: [{name: main, image: edge, resources: {requests: {cpu: 500m}}}]
