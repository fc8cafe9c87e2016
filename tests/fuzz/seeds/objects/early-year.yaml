apiVersion: v1
kind: Pod
metadata: {name: a, uid: a}
spec: {nodeName: a, containers: [{name: a, image: a}]}
status: {phase: Running, startTime: "0532-01-01T00:00:00Z"}
