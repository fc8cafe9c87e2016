#include "engine/history_gangs.h"

#include "engine/history_rules.h"

#define JOB_SET "apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet"
#define PYTORCH_JOB "apiVersion: kubeflow.org/v1, kind: PyTorchJob"
#define RAY_CLUSTER "apiVersion: ray.io/v1, kind: RayCluster"
#define LEADER_WORKER_SET "apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet"
#define RENDER "apiVersion: example.com/v1, kind: Render"

/* A pod of the group `crew`, which has one lead and two workers. */
#define CREW_POD(name, role, notes)                                                                \
    "{apiVersion: v1, kind: Pod, metadata: {name: " name ", labels: {$crew_queue app: red, "       \
    "kueue.x-k8s.io/pod-group-name: crew}, annotations: {$crew_notes " notes                       \
    "kueue.x-k8s.io/pod-group-total-count: '3', kueue.x-k8s.io/role-hash: " role "}}, spec: {"     \
    "restartPolicy: Never, $crew_" role "}}"
#define SOME_TIME "<|||berth.sim/arrive-at: $moment, >"

const Rule gang_rules[] = {
    {"gang_kind",
     "<jobset|jobset|pytorchjob|job|job|render|render|raycluster|leaderworkerset|leaderworkerset>"},
    {"any_kind", "<$gang_kind|$gang_kind|$gang_kind|job|deployment|<pod|statefulset>>"},
    {"further_kinds", ", {$scope " JOB_SET "}, {" PYTORCH_JOB "}, {" RAY_CLUSTER
                      "}, {$scope " LEADER_WORKER_SET "}, {" RENDER "}"},
    {"gang_objects",
     "{apiVersion: berth.sim/v1, kind: WorkloadKind, metadata: {name: renders}, spec: {group: "
     "example.com, kind: Render, gang: <true|true|false>, podSets: [{name: lead, template: "
     "spec.driver}, {name: worker, template: spec.template, count: spec.replicas}]}}"},
    {"runs", "<|berth.sim/run-for: <30|100|400>, |berth.sim/run-for: <100|400>, >"},
    {"checkpoints", "<||berth.sim/checkpoint-every: <20|45|150>, >"},
    {"of_a_job", "<|berth.sim/gang: 'true', |berth.sim/gang: 'true', >"},
    {"min_parallelism", "<||kueue.x-k8s.io/job-min-parallelism: '1', >"},

    {"few", "<1|1|2|3>"},
    {"member_spec", "<||||$constraint><|priorityClassName: $class, |priorityClassName: $class, >"
                    "terminationGracePeriodSeconds: <0|0|10|60>"},
    {"member_labels", "metadata: {labels: {app: $own_app}}"},
    {"job_template",
     "template: {$member_labels, spec: {restartPolicy: Never, $member_spec, $containers}}"},
    {"replicated", "replicas: <1|1|1|2|0>, template: {spec: {parallelism: $few, $backoff "
                   "$job_template}}"},
    {"jobset", "{" JOB_SET ", $metadata, spec: {<||||||||suspend: true, ><||failurePolicy: "
               "{maxRestarts: <1|3>}, >replicatedJobs: [{name: lead, $replicated}<|, {name: "
               "worker, $replicated}|, {name: worker, $replicated}|, {name: worker, $replicated}, "
               "{name: last, $replicated}>]}}"},
    {"role", "restartPolicy: <OnFailure|OnFailure|Never|ExitCode>, template: {$member_labels, "
             "spec: {$member_spec, containers: [{name: pytorch, image: app, resources: {requests: "
             "{$requests}$devices}}]}}"},
    {"pytorchjob",
     "{" PYTORCH_JOB ", $metadata, spec: {<||runPolicy: {<backoffLimit: <0|2>|schedulingPolicy: "
     "{priorityClass: $class}|activeDeadlineSeconds: 250>}, >pytorchReplicaSpecs: {Master: "
     "{$role}, Worker: {replicas: $few, $role}}}}"},

    {"member_template", "{$member_labels, spec: {$member_spec, $containers}}"},
    {"render",
     "{" RENDER
     ", $metadata, spec: {driver: $member_template, replicas: $few, template: $member_template}}"},
    {"raycluster",
     "{" RAY_CLUSTER ", $metadata, spec: {headGroupSpec: {template: $member_template}, "
     "workerGroupSpecs: [{groupName: worker, replicas: <0|$few|$few>, minReplicas: "
     "0, maxReplicas: 9, template: $member_template}]}}"},
    {"leaderworkerset",
     "{" LEADER_WORKER_SET
     ", $metadata, spec: {replicas: $few, leaderWorkerTemplate: {size: <1|2|2|3>, <|restartPolicy: "
     "None, ><|leaderTemplate: $member_template, >workerTemplate: $member_template}}}"},

    {"other_workers",
     PATCH("$target", "spec: {leaderWorkerTemplate: {workerTemplate: {spec: {$containers}}}}")},
    {"gang_pod", "pod/default/$name<|-lead|-worker|-worker>-0"},
    {"more_workers", PATCH("$target", "spec: {pytorchReplicaSpecs: {Worker: {replicas: $few}}}")},
    {"on_gang",
     "<delete: $gang_pod, cluster: $this_member|delete: $gang_pod, cluster: $this_member|"
     "$scale|$scale|$roll|$more_workers|$other_workers|rebalance: $binding|suspend: "
     "$binding;release: $binding|"
     "fail: $this_node;recover: $this_node|drain: $this_node|$on_member|$verdict>"},
    {0},
};

const Rule pod_group_rules[] = {
    {"crew_lead", "$pod_spec"},
    {"crew_worker", "<|||$constraint>priorityClassName: <low|mid|high>, $containers"},
    {"crew_queue", "$queued"},
    {"crew_notes", "<|$with_checks>$runs<|||kueue.x-k8s.io/retriable-in-group: 'false', >"},
    {"crew", CREW_POD("crew-0", "lead", SOME_TIME) ";" CREW_POD(
                 "crew-1", "worker", SOME_TIME) ";" CREW_POD("crew-2", "worker", SOME_TIME)},
    {"replace", "<apply: " CREW_POD("crew-$serial", "lead", "") "|apply: " CREW_POD(
                    "crew-<1|2|$serial>", "worker", "") ">"},
    {"on_crew",
     "<delete: pod/default/crew-<0|1|2>|delete: pod/default/crew-<1|2>;$replace|$replace|"
     "<suspend|release|rebalance|finish>: default/crew-podgroup|drain: $this_node;$replace|"
     "fail: $this_node;$replace;recover: $this_node|$on_member|"
     "check: {binding: default/crew-podgroup, name: $check, state: <Ready|Ready|Retry>}>"},
    {0},
};

const char *const pod_group_constants[] = {"crew_queue", "crew_notes", "crew_lead", "crew_worker",
                                           NULL};
