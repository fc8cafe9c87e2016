{apiVersion: berth.sim/v1, kind: NodePool, metadata: {name: a, annotations: {berth.sim/arrive-every: 1m}}}
