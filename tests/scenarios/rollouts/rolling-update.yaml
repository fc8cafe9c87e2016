# A rollout on a full node moves only as maxUnavailable lets it, and one that may only surge is
# stuck. Recreate waits until every old pod has exited.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: rolling-update}
spec:
  steps:
  - at: 1m
    patch:
      target: deployment/default/rolling
      merge: {spec: {template: {metadata: {annotations: {release: next}}}}}
  - expect: {summary: {pods: {Running: 5, Terminating: 1, Pending: 1}}}
  - {at: 1m30s, expect: {pod: default/rolling-2, state: Running}}
  - expect: {summary: {pods: {Running: 5, Terminating: 1, Pending: 1}}}
  - {at: 2m, expect: {pod: default/rolling-3, state: Running}}
  - expect: {binding: default/rolling-deployment, state: Running}
  - at: 3m
    patch:
      target: deployment/default/recreated
      merge: {spec: {template: {metadata: {annotations: {release: next}}}}}
  - expect: {summary: {pods: {Running: 4, Terminating: 2, Pending: 0}}}
  - {at: 3m30s, expect: {pod: default/recreated-3, state: Running}}
  - at: 4m
    patch:
      target: deployment/default/surging
      merge: {spec: {template: {metadata: {annotations: {release: next}}}}}
  - {at: 1h, expect: {pod: default/surging-2, state: Pending}}
  - expect: {summary: {pods: {Running: 6, Pending: 1}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template: {status: {capacity: {cpu: 6}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: rolling}
spec:
  replicas: 2
  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
  selector: {matchLabels: {app: rolling}}
  template:
    metadata: {labels: {app: rolling}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: recreated}
spec:
  replicas: 2
  strategy: {type: Recreate}
  selector: {matchLabels: {app: recreated}}
  template:
    metadata: {labels: {app: recreated}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: surging}
spec:
  replicas: 2
  selector: {matchLabels: {app: surging}}
  template:
    metadata: {labels: {app: surging}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
