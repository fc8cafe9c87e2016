apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 2
  template:
    status: {capacity: {cpu: 4, memory: 16Gi}}
