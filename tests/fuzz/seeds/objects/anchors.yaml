apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata: {name: a, labels: &labels {app: "web"}, annotations: {berth.sim/copies: 0x3}}
  spec: &spec
    containers:
    - &main {name: main, image: !!str 1, resources: {limits: {cpu: .5, memory: 1_000}}}
    - <<: [*main, {ports: [{containerPort: 80, hostPort: 010}]}]
      name: >-
        second
    hostNetwork: off
    tolerations: [{key: gpu, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]
    topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: *labels}}
- {apiVersion: v1, kind: Pod, metadata: {generateName: b-, uid: u}, spec: *spec, status: {phase: Running}}
kind: List
--- # a second document
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: pool}
spec: {count: 2, zones: [a, b], template: {status: {capacity: {cpu: 4}}}, kubelet: {evictionHard: {nodefs.available: 10%}}}
