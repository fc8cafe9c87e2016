# A pod that takes room in the roomiest region can let a binding start in another.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: region-fills}
spec:
  include: [../parts/two-regions.yaml]
  steps:
  - expect: {binding: default/web-deployment, state: Pending}
  - at: 1m
    apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: local, labels: {berth.sim/cluster: north-b}}
      spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]}
  - expect: {binding: default/web-deployment, state: Running, clusters: {south-a: 5}}
