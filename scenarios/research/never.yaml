# For ../deferred-gangs.yaml: research gangs that keep no checkpoints.
apiVersion: batch/v1
kind: Job
metadata:
  name: research
  annotations:
    berth.sim/gang: "true"
    berth.sim/copies: 144
    berth.sim/arrive-every: 10m
    berth.sim/run-for: 3h
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: research
        resources:
          requests: {cpu: 32, memory: 256Gi}
          limits: {nvidia.com/gpu: 4}
