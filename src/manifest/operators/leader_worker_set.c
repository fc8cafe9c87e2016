/* leader_worker_set.c - LeaderWorkerSet: `replicas` groups, each of one leader and its workers. */
#include "manifest/fields/decoder_state.h"
#include "manifest/operators/draft.h"
#include "manifest/operators/paths.h"

static const WorkloadKind leader_worker_set = {
    .is_indivisible = true,
    .name_label = "leaderworkerset.sigs.k8s.io/name",
    .spec_fields = "replicas leaderWorkerTemplate rolloutStrategy startupPolicy networkConfig",
};

typedef struct {
    const char *name, *template, *labels;
} GroupRole;

static const GroupRole leader = {"leader", "leaderTemplate",
                                 "leaderworkerset.sigs.k8s.io/worker-index=0"};
static const GroupRole worker = {"worker", "workerTemplate", NULL};
static const GroupRole either = {"main", "workerTemplate", NULL};

static void add_role(WorkloadDraft *draft, Value *group, const GroupRole *role, int64_t each)
{
    DraftSet set = draft_set_at(draft, role->name, group, role->template);
    set.count = each * draft->grouping.groups;
    draft_add_set(draft, group, set, role->labels);
}

static void read_rollout_strategy(WorkloadDraft *draft)
{
    Decoder *decoder = draft->decoder;
    WorkloadSpec *workload = &draft->workload;
    Value *rolling = field_map(
        decoder, path_get(decoder, draft->spec, "rolloutStrategy.rollingUpdateConfiguration"),
        NULL);
    workload->strategy = UPDATE_ROLLING;
    workload->partition = (int32_t)path_count(decoder, rolling, "partition", 0);
    workload->max_surge = field_portion(decoder, rolling, "maxSurge", (IntOrPercent){0, false});
    if (workload->max_surge.value > 0 && decoder_reads_change(decoder))
        field_warn(decoder, NULL, rolling, "maxSurge",
                   "a surge is not simulated: an old group goes before its new one is made");
    workload->max_unavailable = (IntOrPercent){1, false};
    workload_read_unavailable(decoder, rolling, workload);
    fields_known(decoder, rolling, "partition maxSurge maxUnavailable");
}

static void read_groups(WorkloadDraft *draft)
{
    Decoder *decoder = draft->decoder;
    Value *group =
        field_map(decoder, field_require(decoder, draft->spec, "leaderWorkerTemplate"), NULL);
    if (!group)
        return;
    draft->grouping.groups = (int32_t)path_count(decoder, draft->spec, "replicas", 1);
    draft->grouping.keeps_groups =
        field_choice(decoder, group, "restartPolicy",
                     "RecreateGroupOnPodRestart RecreateGroupAfterStart None Default", 0) >= 2;
    read_rollout_strategy(draft);
    int64_t size = field_integer(decoder, group, "size", 1, INT32_MAX, 1);
    if (field_any(group, leader.template)) {
        int64_t counts[] = {1, size - 1};
        add_role(draft, group, &leader, counts[0]);
        add_role(draft, group, &worker, counts[1]);
        draft->grouping.group = (SetCounts)LIST_SHARE(decoder->pool, counts, G_N_ELEMENTS(counts));
    } else {
        add_role(draft, group, &either, size);
        draft->grouping.group = (SetCounts)LIST_SHARE(decoder->pool, &size, 1);
    }
    workload_warn_of_claim_templates(decoder, group);
    fields_known(decoder, group,
                 "leaderTemplate workerTemplate size restartPolicy subGroupPolicy "
                 "volumeClaimTemplates persistentVolumeClaimRetentionPolicy");
}

const void *decode_leader_worker_set(Decoder *decoder, Value *document, Object *object)
{
    WorkloadDraft draft;
    if (draft_begin(&draft, decoder, document, object, &leader_worker_set))
        read_groups(&draft);
    return draft_finish(&draft);
}
