# With nowhere else to go, a drain takes from each set of four pods just what its budget allows;
# percentages round up. It goes on when a budget is loosened or deleted, and leaves DaemonSets.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: budgets}
spec:
  steps:
  - {at: 1m, drain: node/main-0}
  # 1 + 1 + 2 + 2 + 0 of those with budgets, and the bare pod.
  - expect: {summary: {pods: {Terminating: 7, Running: 15}}}
  - {at: 5m, expect: {summary: {pods: {Terminating: 0, Running: 15, Pending: 6}}}}
  - expect: {pod: default/bare, state: Failed}
  - patch: {target: pdb/default/none, merge: {spec: {maxUnavailable: 3}}}
  - expect: {summary: {pods: {Terminating: 3}}}
  - at: 10m
    batch:
    - delete: pdb/default/least
    - delete: pdb/default/least-share
    - delete: pdb/default/most
    - delete: pdb/default/most-share
    - delete: pdb/default/none
  - {at: 11m, expect: {summary: {pods: {Running: 1, Pending: 20}}}}
  - expect: {binding: default/agent-daemonset, state: Running}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 1
  template: {status: {capacity: {cpu: 4, memory: 16Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: least}
spec:
  replicas: 4
  selector: {matchLabels: {app: least}}
  template:
    metadata: {labels: {app: least}}
    spec:
      containers: [{name: main, image: app}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: least}
spec: {minAvailable: 3, selector: {matchLabels: {app: least}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: least-share}
spec:
  replicas: 4
  selector: {matchLabels: {app: least-share}}
  template:
    metadata: {labels: {app: least-share}}
    spec:
      containers: [{name: main, image: app}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: least-share}
spec: {minAvailable: 51%, selector: {matchLabels: {app: least-share}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: most}
spec:
  replicas: 4
  selector: {matchLabels: {app: most}}
  template:
    metadata: {labels: {app: most}}
    spec:
      containers: [{name: main, image: app}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: most}
spec: {maxUnavailable: 2, selector: {matchLabels: {app: most}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: most-share}
spec:
  replicas: 4
  selector: {matchLabels: {app: most-share}}
  template:
    metadata: {labels: {app: most-share}}
    spec:
      containers: [{name: main, image: app}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: most-share}
spec: {maxUnavailable: 26%, selector: {matchLabels: {app: most-share}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: none}
spec:
  replicas: 4
  selector: {matchLabels: {app: none}}
  template:
    metadata: {labels: {app: none}}
    spec:
      containers: [{name: main, image: app}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: none}
spec: {maxUnavailable: 0, selector: {matchLabels: {app: none}}}
---
apiVersion: v1
kind: Pod
metadata: {name: bare}
spec:
  containers: [{name: main, image: app}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers: [{name: main, image: app}]
