# A step may patch or delete an object that was skipped as it was read; one never read is a slip.
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {colour: blue}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web, namespace: default}
---
apiVersion: berth.sim/v1
kind: NodePool
metadata: {name: main}
spec: {count: 1, template: {status: {capacity: {cpu: 1}}}}
---
apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: steps-on-skipped-objects}
spec:
  steps:
  - patch: {target: ServiceAccount/default/web, merge: {metadata: {labels: {a: b}}}}
  - delete: ServiceAccount/default/web
  - {delete: ServiceAccount/default/wbe, refused: true}
  - patch:
      target: configmap/settings
      merge:
        data:
          config.yaml: |
            apiVersion: kubescheduler.config.k8s.io/v1
            kind: KubeSchedulerConfiguration
            profiles: [{schedulerName: other}]
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: probe}
      spec: {schedulerName: other, containers: [{name: main, image: app}]}
  - expect: {pod: default/probe, state: Running}
  - delete: configmap/settings
