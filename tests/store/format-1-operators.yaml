# What format-1-operators.db was made from, once, by the first release, as format-1.yaml says, with
# `--until 60s`. That release only stored these kinds, valid or not. They stay so until they are
# applied again or patched.
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: format-1-operators}
spec:
  steps:
  - {at: 70s, expect: {summary: {bindings: {Running: 1}}}}
  - {at: 71s, delete: JobSet/broken}
  - {at: 72s, delete: RayJob/team/broken}
  - at: 80s
    patch: {target: JobSet/sound, merge: {metadata: {labels: {seen: again}}}}
  - {at: 80s, expect: {binding: default/sound-jobset, state: Running, replicas: 2}}
  - at: 90s
    apply:
      apiVersion: trainer.kubeflow.org/v1alpha1
      kind: TrainJob
      metadata: {name: tune}
      spec: {runtimeRef: {name: torch}, trainer: {numNodes: 3}}
  - {at: 90s, expect: {binding: default/tune-trainjob, state: Running, replicas: 3}}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {template: {status: {capacity: {cpu: 8, memory: 8Gi}}}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: same
  annotations: {berth.sim/gang: perhaps, berth.sim/checkpoint-every: often, kueue.x-k8s.io/job-min-parallelism: few}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: v1}]}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: same}
spec:
  tasks: [{name: work, replicas: 2, template: {spec: {containers: [{name: main, image: v1}]}}}]
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: sound}
spec:
  replicatedJobs:
  - name: work
    replicas: 2
    template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: v1}]}}}}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: broken}
spec: {replicatedJobs: 3}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: broken, namespace: team}
---
apiVersion: leaderworkerset.x-k8s.io/v9
kind: LeaderWorkerSet
metadata:
  name: late
  annotations: {berth.sim/arrive-at: 100s, berth.sim/copies: "2"}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata: {name: torch}
spec:
  template:
    spec:
      replicatedJobs:
      - name: node
        template:
          metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
          spec: {template: {spec: {restartPolicy: Never, containers: [{name: node, image: v1}]}}}
  mlPolicy: {numNodes: 1}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata: {name: broken}
spec: {template: 3}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: tune}
spec: {runtimeRef: {name: absent}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec: {replicas: 5, template: {spec: {containers: [{name: main, image: v1}]}}}
