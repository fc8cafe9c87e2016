apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: a, uid: n1}, status: {capacity: {cpu: 2, pods: 9}}}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {name: web-h, uid: r1}
  spec:
    replicas: 2
    selector: &web {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: {runtimeClassName: box, containers: &main [{name: c, image: i, resources: {requests: {cpu: 1}}}]}
- apiVersion: v1
  kind: Pod
  metadata: &pod {name: web-h-a, uid: p1, labels: {app: web}, ownerReferences: [{kind: ReplicaSet, name: web-h, controller: true}]}
  spec: &spec
    {nodeName: a, priorityClassName: low, priority: 1, runtimeClassName: box, overhead: {cpu: 1m},
     tolerations: [{key: box, operator: Exists}], containers: *main}
  status: {phase: Running, startTime: "2026-01-01T00:00:00Z"}
- apiVersion: v1
  kind: Pod
  metadata: {<<: *pod, name: web-h-b, deletionTimestamp: "2026-01-01T00:01:00Z"}
  spec: *spec
  status: {phase: Running, conditions: [{type: DisruptionTarget, status: "True", reason: PreemptionByScheduler}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: urgent, uid: p3}
  spec: {priorityClassName: high, priority: 9, containers: *main}
  status: {phase: Pending, nominatedNodeName: a}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {selector: *web, minAvailable: 1}, status: {disruptionsAllowed: 0}}
- {apiVersion: berth.sim/v1, kind: Scenario, spec: {steps: [{at: 10, drain: node/a}, {at: 60, fail: node/a}]}}
