apiVersion: berth.sim/v1
kind: Scenario
metadata: {name: all}
spec:
  seed: 3
  until: 2h
  estimator: General
  failoverAfter: never
  checkRetry: {delay: 1m, limit: 2}
  suspend: [{namespace: batch, labelSelector: {}}]
  controllers: [{check: c, after: {min: 1m, max: 2m}, outcome: {Ready: 0.5, Retry: 0.5}}]
  steps:
  - {at: 5m, release: default/a-job}
  - {apply: {apiVersion: v1, kind: Namespace, metadata: {name: A}}, refused: true}
  - expect: {summary: {pods: {Running: 1}}}
