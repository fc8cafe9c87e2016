/* history_rules.c - everything is small and drawn from few values, so that jobs meet and compete.
 * A rule that is used here and not defined, such as $name or $member, is set by history.c. */
#include "engine/history_rules.h"

const Rule history_rules[] = {
    {"class", "<low|low|mid|mid|high|polite>"},
    {"check", "<deferring-a|deferring-a|deferring-b|anytime>"},
    {"app", "<red|green|blue>"},
    {"zone", "topology.kubernetes.io/zone"},
    {"domain", "<$zone|kubernetes.io/hostname>"},
    {"node", "$member-<big|small>-<0|0|1>"},
    {"taint", "{key: special, effect: <NoSchedule|NoSchedule|NoExecute|PreferNoSchedule>}"},
    {"controller",
     "{check: $name, after: <0s|20s|100s|{min: 10s, max: 300s}>, outcome: <Ready|Ready|"
     "{Ready: 0.5, Retry: 0.3, Rejected: 0.1, PreemptionRequired: 0.1}>}"},

    {"failover_after", "<null|0s|60s|5m|never>"},

    {"cluster",
     "{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: $name"
     "<|||||||||||, uid: live-$name>}, "
     "spec: {syncMode: <Push|Push|Pull>, region: <north|south><|||||, taints: [$member_taint]>}}"},
    {"member_taint", "{key: special, effect: <NoSchedule|NoExecute>}"},
    {"cores", "<4|8|8>"},
    {"slots", "<6|110|110>"},
    {"gpus", "<|, nvidia.com/gpu: 2|, nvidia.com/gpu: 4>"},
    {"capacity", "status: {capacity: {cpu: $node_cores, memory: 16Gi, ephemeral-storage: 10Gi, "
                 "pods: $node_slots$gpus}}"},
    {"pool",
     "{apiVersion: berth.sim/v1, kind: NodePool, metadata: {name: $name-$size}, spec: {"
     "cluster: $name, count: $node_count, zones: [a, b], template: {metadata: {labels: {size: "
     "$size}}, <|||||spec: {taints: [$taint]}, >$capacity}}}"},
    {"new_node", "{apiVersion: v1, kind: Node, metadata: {name: extra-$serial, labels: {size: big, "
                 "berth.sim/cluster: $member, $zone: c, kubernetes.io/hostname: extra-$serial}}, "
                 "$capacity}"},

    {"division", "replicaScheduling: {replicaSchedulingType: "
                 "<Duplicated|$divided|$divided|$divided|$divided>}"},
    {"divided", "Divided, replicaDivisionPreference: <Aggregated|Aggregated|Weighted|Weighted, "
                "weightPreference: {<dynamicWeight: AvailableReplicas|dynamicWeight: "
                "AvailableReplicas|staticWeightList: [$weight, $weight]>}>"},
    {"weight", "{targetCluster: {clusterNames: [$member]}, weight: <1|2>}"},
    {"placement",
     "{<||||clusterAffinity: {clusterNames: [$member, $member]}, |clusterAffinities: "
     "[{affinityName: "
     "first, clusterNames: [$member]}, {affinityName: second}], ><||||spreadConstraints: "
     "[<|{spreadByField: region, minGroups: 1, maxGroups: 1}, >{spreadByField: cluster, minGroups: "
     "1, maxGroups: <1|2>}], ><||clusterTolerations: [{key: "
     "special, operator: Exists<||, effect: NoExecute, tolerationSeconds: 40>}], >$division}"},
    {"policy",
     KARMADA "PropagationPolicy, metadata: {name: $name}, spec: {resourceSelectors: ["
             "{$scope apiVersion: batch/v1, kind: Job}, {$scope apiVersion: v1, kind: Pod}, "
             "{$scope apiVersion: apps/v1, kind: Deployment}, {apiVersion: apps/v1, kind: "
             "StatefulSet}, {apiVersion: apps/v1, kind: ReplicaSet}, {apiVersion: apps/v1, kind: "
             "DaemonSet}, {apiVersion: v1, kind: ReplicationController}$further_kinds], "
             "$born_paused$purge placement: $policy_placement}}"},
    {"further_kinds", ""},
    {"policy_placement", "$placement"},
    {"born_paused", "<|||||||||||suspension: {dispatching: true}, >"},
    {"purge", "<||failover: {cluster: {purgeMode: <Directly|Directly|Gracefully>}},>"},

    {"queue", "<qa|qa|qb|qc>"},
    {"limits", "<||||, borrowingLimit: <0|2|4>><||||, lendingLimit: <0|1|2>>"},
    {"flavor_quota", "resources: [{name: cpu, nominalQuota: <2|4|8|12>$limits}, {name: "
                     "nvidia.com/gpu, nominalQuota: <2|4>$limits}]"},
    {"groups", "resourceGroups: [{coveredResources: [cpu, nvidia.com/gpu], flavors: [<|{name: big, "
               "$flavor_quota}, >{name: plain, $flavor_quota}]}]"},
    {"preemption", "preemption: {withinClusterQueue: "
                   "<Never|LowerPriority|LowerPriority|LowerOrNewerEqualPriority>"
                   "<|, reclaimWithinCohort: <LowerPriority|Any>$borrowing|, reclaimWithinCohort: "
                   "Any$borrowing>}"},
    {"borrowing", "<||, borrowWithinCohort: {policy: LowerPriority<|, maxPriorityThreshold: 10>}>"},
    {"cluster_queue",
     KUEUE "ClusterQueue, metadata: {name: $name}, spec: {namespaceSelector: {}, cohortName: "
           "<top|top|inner|apart>, <|||queueingStrategy: StrictFIFO, ><|||flavorFungibility: "
           "{whenCanBorrow: TryNextFlavor}, |flavorFungibility: {whenCanPreempt: MayStopSearch}, >"
           "$queue_checks$groups, $preemption}}"},
    {"queue_checks", "<|admissionChecksStrategy: {admissionChecks: [{name: $check<||, onFlavors: "
                     "[plain]>}]}, >"},
    {"local_queue", KUEUE "LocalQueue, metadata: {name: $name}, spec: {clusterQueue: $name}}"},

    {"pod_term", "{topologyKey: $domain, labelSelector: {matchLabels: {app: $app}}}"},
    {"constraint",
     "<nodeSelector: {size: <big|small>}|tolerations: [{key: special, operator: Exists}]|"
     "tolerations: [{key: special, operator: Exists, effect: NoExecute, tolerationSeconds: 40}]|"
     "topologySpreadConstraints: [{maxSkew: 1, topologyKey: $domain, whenUnsatisfiable: "
     "<DoNotSchedule|ScheduleAnyway>, labelSelector: {matchLabels: {app: $own_app}}}]|affinity: "
     "{<podAffinity|podAntiAffinity|podAntiAffinity>: "
     "{<requiredDuringSchedulingIgnoredDuringExecution"
     ": [$pod_term]|preferredDuringSchedulingIgnoredDuringExecution: [{weight: 50, "
     "podAffinityTerm: "
     "$pod_term}]>}}>, "},
    {"cpu", "<500m|1|2|2|3|4>"},
    {"memory", ""},
    {"requests",
     "<cpu: $cpu$memory|cpu: $cpu$memory|cpu: $cpu$memory|cpu: $cpu$memory|cpu: $cpu$memory|>"},
    {"devices", "<||||, limits: {nvidia.com/gpu: <1|2>}>"},
    {"containers",
     "containers: [{name: main, image: app, <|||||||ports: [{containerPort: 80, hostPort: "
     "80}], >resources: {requests: {$requests}$devices}}]"},
    {"pod_spec", "<||$constraint><|priorityClassName: $class, |priorityClassName: $class, >"
                 "<||||||||||schedulingGates: [{name: one}<|, {name: two}>], >"
                 "terminationGracePeriodSeconds: <0|0|10|60>, $containers"},
    {"template", "template: {metadata: {labels: {app: $own_app, of: $name}}, spec: {$pod_spec}}"},
    {"metadata",
     "metadata: {name: $name, labels: {$queued<||||||||||berth.sim/cluster: $member, >"
     "app: $own_app}, annotations: "
     "{$checked$lifetime$storage$starts$checkpoints<||||||||||berth.sim/suspend: 'true', >"
     "<||||||||berth.sim/delete-at: $moment, >berth.sim/arrive-at: $arrival}}"},
    {"in_queue", "kueue.x-k8s.io/queue-name: $queue, <|||||kueue.x-k8s.io/priority-class: rush, >"},
    {"with_checks", "berth.sim/admission-checks: '$check<|||,$check>', "},
    {"storage", ""},
    {"starts", ""},
    {"checkpoints", ""},
    {"of_a_job", ""},
    {"min_parallelism", ""},
    {"partial", ""},
    {"staging", ""},
    {"job_policy", "<|completions: $replicas, ><|||||podReplacementPolicy: Failed, >"},
    {"runs", "<|berth.sim/run-for: <30|100|400>, >"},
    {"moment", "<100|200|300|500|700>"},
    {"replicas", "<1|1|2|2|3|4|6>"},
    {"owner", "$metadata, spec: {replicas: $replicas, $staging selector: {matchLabels: {of: "
              "$name}}, $template"},
    {"backoff", "<||backoffLimit: <0|1|2>, >"},
    {"job_pod_spec", "$pod_spec"},
    {"job", "{apiVersion: batch/v1, kind: Job, $metadata, spec: {$job_size"
            "<||||||||||suspend: true, ><||||||||activeDeadlineSeconds: 250, >$backoff template: "
            "{metadata: {labels: {app: $own_app}}, spec: {restartPolicy: Never, $job_pod_spec}}}}"},
    {"pod",
     "{apiVersion: v1, kind: Pod, $metadata, spec: {<$pod_spec|$pod_spec|$pod_spec|nodeName: "
     "$node, $containers>}}"},
    {"pace",
     "<maxSurge: <1|2|100%>, maxUnavailable: <0|0|1>|maxSurge: 0, maxUnavailable: <1|50%>>"},
    {"strategy", "<|, strategy: {type: Recreate}|, strategy: {rollingUpdate: {$pace}}>"},
    {"deployment", APPS "Deployment, $owner$strategy}}"},
    {"set_strategy", "<|, podManagementPolicy: Parallel><|, updateStrategy: {type: OnDelete}|, "
                     "updateStrategy: {rollingUpdate: {partition: <0|1|2>}}>"},
    {"statefulset", APPS "StatefulSet, $owner$set_strategy}}"},
    {"replicaset", APPS "ReplicaSet, $owner}}"},
    {"replicationcontroller", "{apiVersion: v1, kind: ReplicationController, $metadata, spec: "
                              "{replicas: $replicas, $template}}"},
    {"daemonset", APPS "DaemonSet, $metadata, spec: {selector: {matchLabels: {of: $name}}, "
                       "$template<||, updateStrategy: {type: OnDelete}|, updateStrategy: "
                       "{rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}>}}"},
    {"any_kind", "<job|job|job|job|job|job|deployment|deployment|deployment|pod|pod|"
                 "statefulset|<replicaset|replicationcontroller|daemonset>>"},

    {"binding", "default/$name-$kind"},
    {"target", "$kind/default/$name"},
    {"verdict", "check: {binding: $binding, name: $check, state: <Ready|Ready|Ready|Retry|Rejected|"
                "PreemptionRequired><|||||, attempt: <1|2>>}"},
    {"on_workload",
     "<release: $binding|suspend: $binding|ungate: {binding: $binding<|, gate: one>}|finish: "
     "$binding|"
     "rebalance: $binding|delete: "
     "$target|$scale|$scale|$scale|$roll|$verdict|$verdict|$verdict|$on_pod>"},
    {"a_pod", "pod/default/$name<|-0|-0|-1>"},
    {"on_pod", "<delete: $a_pod|" PATCH(
                   "$a_pod", "metadata: {labels: {app: $app}}") "><|, cluster: $member>"},
    {"scale", PATCH("$target", "spec: {$size_field: <0|$replicas|$replicas|$replicas>}")},
    {"roll", PATCH("$target", "spec: {template: {spec: {$containers}}}")},
    {"on_node", "<fail: node/$node<|, outOfService: true>|recover: node/$node|drain: "
                "node/$node|delete: node/$node|"
                "apply: $new_node|$cordon|$mark|$mark|$resize>"},
    {"resize", PATCH("nodepool/$member-big", "spec: {count: <0|1|2|3>}")},
    {"cordon", PATCH("node/$node", "spec: {unschedulable: <true|false>}")},
    {"mark", PATCH("node/$node", "<spec: {taints: [<|$taint>]}|metadata: {labels: {size: big}}>")},
    {"on_member", "<fail: cluster/$member|recover: cluster/$member|recover: cluster/$member|" PATCH(
                      "cluster/$member", "spec: {taints: [<|$member_taint>]}") ">"},
    {"on_queue", PATCH("<clusterqueue|localqueue/default>/$queue",
                       "spec: {stopPolicy: <None|None|Hold|HoldAndDrain>}")},
    {"on_policy",
     PATCH("propagationpolicy/default/all",
           "spec: {<suspension: {dispatching: <true|false|false>}|placement: $placement>}")},
    {"override",
     KARMADA "OverridePolicy, metadata: {name: <a|b>}, spec: {<|resourceSelectors: [{apiVersion: "
             "apps/v1, kind: Deployment}], >overrideRules: [{targetCluster: {clusterNames: "
             "[$member]}, overriders: {plaintext: [{operator: add, path: "
             "/spec/template/spec/containers/0/resources/requests, value: {cpu: $cpu}}]}}]}}"},
    {"limit_range", "{apiVersion: v1, kind: LimitRange, metadata: {name: sizes}, spec: {limits: "
                    "[{type: Container, defaultRequest: {cpu: $cpu}}]}}"},
    {"on_setting",
     "<apply: $policy|delete: propagationpolicy/default/<some|all>|apply: $override|delete: "
     "overridepolicy/default/a|apply: $limit_range|apply: $limit_range|" PATCH(
         "workloadpriorityclass/rush", "value: <5|200>") ">"},
    /* Urgent work in the middle of an episode, so that what is half done is also preempted. */
    {"intrusion", "<||;apply: $intruder>"},
    {"intruder",
     "{apiVersion: batch/v1, kind: Job, metadata: {name: urgent-$serial, labels: {$queued app: "
     "$app}, annotations: {$checked berth.sim/run-for: <30|100>}}, spec: {parallelism: <1|2|3>, "
     "template: {spec: {restartPolicy: Never, priorityClassName: high, containers: [{name: main, "
     "image: app, resources: {requests: {cpu: <2|3|4>}}}]}}}}"},
    {"command",
     "<$on_workload|$on_workload|$on_workload|$on_workload|$on_workload|$on_node|$on_node|"
     "<$on_member|$on_policy>|$on_queue|$on_setting>"},
    {0},
};
