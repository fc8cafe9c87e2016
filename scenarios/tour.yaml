# A first look at berth: three members, four things that keep a pod off a node, and a release.
#
#   berth run tour.yaml
#   berth explain binding/default/gateway-deployment tour.yaml
#   berth capacity binding/default/index-deployment tour.yaml
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: tour}
spec:
  until: 10m
  steps:
  # Taints: web does not tolerate the lab's, so it is divided between the other two by their room.
  - expect: {binding: default/web-deployment, state: Running, clusters: {east: 5, west: 2}}
  # A node selector: only east has SSDs.
  - expect: {binding: default/cache-deployment, state: Running, clusters: {east: 2}}
  # Resources: of east's 100Gi disks the kubelet keeps 20Gi, so 90Gi fits only in west.
  - expect: {binding: default/index-deployment, state: Running, clusters: {west: 2}}
  # Host ports: one gateway to a node, and only five nodes would take one.
  - expect: {binding: default/gateway-deployment, state: Pending}
  # A suspended job takes no room until someone releases it.
  - expect: {binding: default/train-job, state: Suspended}
  - {at: 5m, release: default/train-job}
  - expect: {binding: default/train-job, state: Running, clusters: {lab: 2}, startedAt: 5m}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: east}
spec:
  cluster: east
  count: 3
  template:
    metadata: {labels: {disk: ssd}}
    status: {capacity: {cpu: 8, memory: 32Gi, ephemeral-storage: 100Gi}}
  kubelet:
    kubeReserved: {ephemeral-storage: 10Gi}
    evictionHard: {nodefs.available: 10Gi}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: west}
spec:
  cluster: west
  count: 2
  template:
    status: {capacity: {cpu: 6, memory: 32Gi, ephemeral-storage: 200Gi}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: lab}
spec:
  cluster: lab
  count: 2
  template:
    spec: {taints: [{key: gpu, effect: NoSchedule}]}
    status: {capacity: {cpu: 32, memory: 256Gi, nvidia.com/gpu: 4}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: by-room}
spec:
  resourceSelectors:
  - {apiVersion: apps/v1, kind: Deployment}
  - {apiVersion: batch/v1, kind: Job}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 7
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: web, image: web, resources: {requests: {cpu: 1500m, memory: 2Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cache}
spec:
  replicas: 2
  selector: {matchLabels: {app: cache}}
  template:
    metadata: {labels: {app: cache}}
    spec:
      nodeSelector: {disk: ssd}
      containers:
      - {name: cache, image: cache, resources: {requests: {cpu: 2, memory: 16Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: index}
spec:
  replicas: 2
  selector: {matchLabels: {app: index}}
  template:
    metadata: {labels: {app: index}}
    spec:
      containers:
      - name: index
        image: index
        resources: {requests: {cpu: 1, memory: 4Gi, ephemeral-storage: 90Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gateway}
spec:
  replicas: 6
  selector: {matchLabels: {app: gateway}}
  template:
    metadata: {labels: {app: gateway}}
    spec:
      containers:
      - name: gateway
        image: gateway
        ports: [{containerPort: 8443, hostPort: 443}]
        resources: {requests: {cpu: 500m, memory: 512Mi}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  annotations: {berth.sim/suspend: "true", berth.sim/run-for: 2h}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      tolerations: [{key: gpu, operator: Exists}]
      containers:
      - name: train
        image: train
        resources: {requests: {cpu: 16, memory: 128Gi}, limits: {nvidia.com/gpu: 4}}
