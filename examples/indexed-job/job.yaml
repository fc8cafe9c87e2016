# A `berth compare` as a Kubernetes Indexed Job. Each pod does one shard, and leaves it on a volume
# that all share; the second Job merges them into its log. Name an image that holds berth, and:
#
#   kubectl create configmap berth-study --from-file=study.yaml=scenarios/deferred-preemption.yaml
#   kubectl apply -f examples/indexed-job/job.yaml
#   kubectl wait --for=condition=complete --timeout=1h job/berth-shards
#   kubectl patch job berth-merge -p '{"spec": {"suspend": false}}'
#   kubectl wait --for=condition=complete job/berth-merge
#   kubectl logs job/berth-merge > result.csv
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: berth-shards}
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: batch/v1
kind: Job
metadata: {name: berth-shards}
spec:
  completionMode: Indexed
  completions: 8 # as in --shard
  parallelism: 8
  backoffLimitPerIndex: 2
  podFailurePolicy:
    rules:
    - action: FailJob # bad input will be no better next time
      onExitCodes: {operator: In, values: [2]}
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: berth
        image: berth:0.1.0
        command:
        - sh
        - -c
        - >-
          berth compare --shard "$JOB_COMPLETION_INDEX/8" --jobs 2
          --vary preemptionTiming=Eager,Deferred --seeds 200 /study/study.yaml
          > "/shards/$JOB_COMPLETION_INDEX.json"
        resources:
          requests: {cpu: 2, memory: 512Mi}
        volumeMounts:
        - {name: study, mountPath: /study, readOnly: true}
        - {name: shards, mountPath: /shards}
      volumes:
      - {name: study, configMap: {name: berth-study}}
      - {name: shards, persistentVolumeClaim: {claimName: berth-shards}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: berth-merge}
spec:
  suspend: true
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: berth
        image: berth:0.1.0
        # A log mixes both streams, so notices and errors go where `kubectl describe` shows them.
        command: [sh, -c, berth compare --merge -o csv /shards/*.json 2>/dev/termination-log]
        volumeMounts:
        - {name: shards, mountPath: /shards, readOnly: true}
      volumes:
      - {name: shards, persistentVolumeClaim: {claimName: berth-shards}}
