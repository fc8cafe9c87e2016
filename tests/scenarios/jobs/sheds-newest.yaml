# A Job that shrinks loses its newest pod, though its older ones share a node.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: sheds-newest}
spec:
  steps:
  - expect: {pod: default/work-2, state: Pending}
  - {at: 2m, patch: {target: job/work, merge: {spec: {parallelism: 2}}}}
  - expect: {pod: default/work-2, node: late, state: Terminating}
  - expect: {summary: {pods: {Running: 2}}}
---
apiVersion: v1
kind: Node
metadata: {name: early}
status: {capacity: {cpu: 2, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: late, annotations: {berth.sim/arrive-at: 1m}}
status: {capacity: {cpu: 2, pods: 110}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: work}
spec:
  parallelism: 3
  completions: 3
  template:
    spec: {restartPolicy: Never, containers: [{name: m, image: a, resources: {requests: {cpu: 1}}}]}
