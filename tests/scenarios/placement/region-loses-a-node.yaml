# A binding starts when the region that could not take it is no longer the roomiest.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: region-loses-a-node}
spec:
  include: [../parts/two-regions.yaml]
  steps:
  - expect: {binding: default/web-deployment, state: Pending}
  - {at: 1m, fail: node/north-b-0, outOfService: true}
  - expect: {binding: default/web-deployment, state: Running, clusters: {south-a: 5}}
