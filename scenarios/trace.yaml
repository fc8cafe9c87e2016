# Replays a spreadsheet of jobs: a Trace makes one object of each row of trace.csv.
#
#   berth run trace.yaml
#   berth explain binding/default/report-job --at 15m trace.yaml
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: trace}
spec:
  steps:
  # Dates count from the earliest, so 09:00 is the start.
  - expect: {binding: default/ingest-job, state: Running, replicas: 2, arrivedAt: 0}
  # Only render has a pool. For the others the cell is empty, and the selector's entry is left out.
  - {at: 5m, expect: {pod: default/render-0, node: gpu-0}}
  # report needs 6 cores twice, and waits until ingest ends.
  - {at: 15m, expect: {summary: {pods: {Running: 3, Pending: 2}}}}
  - {at: 30m, expect: {binding: default/report-job, state: Running, arrivedAt: 600, startedAt: 1800}}
  - {at: 65m, expect: {summary: {bindings: {Finished: 4}}}}
---
apiVersion: berth.sim/v1
kind: Trace
metadata: {name: jobs}
spec:
  file: trace.csv
  template:
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: "${name}"
      annotations: {berth.sim/arrive-at: "${submitted}", berth.sim/run-for: "${minutes}m"}
    spec:
      parallelism: "${workers}"
      completions: "${workers}"
      template:
        spec:
          restartPolicy: Never
          nodeSelector: {pool: "${pool}"}
          containers:
          - {name: main, image: app, resources: {requests: {cpu: "${cpu}"}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec:
  count: 2
  template: {status: {capacity: {cpu: 8, memory: 32Gi}}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: gpu}
spec:
  template:
    metadata: {labels: {pool: gpu}}
    status: {capacity: {cpu: 2, memory: 32Gi}}
