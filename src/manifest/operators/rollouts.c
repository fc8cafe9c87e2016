/* rollouts.c - Argo's Rollout and OpenKruise's CloneSet, each read as the nearest Deployment. */
#include "manifest/fields/decoder_state.h"
#include "manifest/kubernetes/workloads.h"

static void warn_on_change(Decoder *decoder, Value *map, const char *key, const char *text)
{
    if (field_any(map, key) && decoder_reads_change(decoder))
        field_warn(decoder, text, map, key, "%s", text);
}

static void read_pace(Decoder *decoder, Value *map, WorkloadSpec *workload)
{
    workload->max_surge = field_int_or_percent(decoder, map, "maxSurge", workload->max_surge);
    workload_read_unavailable(decoder, map, workload);
}

/* Where traffic is switched over, the stable pods all stay while the new ones start. */
static void read_rollout_strategy(Decoder *decoder, Value *strategy, WorkloadSpec *rollout)
{
    Value *canary = field_map(decoder, strategy, "canary");
    Value *blue_green = field_map(decoder, strategy, "blueGreen");
    if (canary && blue_green)
        field_error(decoder, strategy, "blueGreen", "Forbidden: may not be given with `canary`");
    rollout->strategy = UPDATE_ROLLING;
    if (blue_green || field_any(canary, "trafficRouting")) {
        rollout->max_surge = (IntOrPercent){100, true};
        rollout->max_unavailable = (IntOrPercent){0, false};
    } else {
        rollout->max_surge = rollout->max_unavailable = (IntOrPercent){25, true};
        read_pace(decoder, canary, rollout);
    }
    warn_on_change(decoder, canary, "steps",
                   "steps are not simulated: a rollout goes on without a pause");
    warn_on_change(decoder, strategy, "blueGreen",
                   "promotion is not simulated: an old pod goes when a new one is available");
    fields_known(decoder, strategy, "canary blueGreen");
}

const void *decode_rollout(Decoder *decoder, Value *document, Object *object)
{
    Value *spec = field_section(decoder, document, "spec");
    if (field_map(decoder, spec, "workloadRef")) {
        field_warn(decoder, NULL, spec, "workloadRef",
                   "not simulated: no pods are made for this Rollout; give it the template");
        object->kind = KIND_OTHER;
        return NULL;
    }
    WorkloadSpec rollout = workload_read_replicas(decoder, spec, true);
    read_rollout_strategy(decoder, field_map(decoder, spec, "strategy"), &rollout);
    rollout.paused = field_bool(decoder, spec, "paused", false);
    return workload_finish(decoder, document,
                           "replicas selector template workloadRef strategy minReadySeconds paused "
                           "revisionHistoryLimit progressDeadlineSeconds progressDeadlineAbort "
                           "restartAt rollbackWindow analysis",
                           &rollout);
}

/* Its v1beta1 moved the settings into `rollingUpdate`. A paused CloneSet still scales. */
static void read_clone_strategy(Decoder *decoder, Value *strategy, WorkloadSpec *clones)
{
    Value *rolling = field_map(decoder, strategy, "rollingUpdate");
    rolling = rolling ? rolling : strategy;
    int type = field_choice(decoder, strategy, "type",
                            "OnDelete ReCreate RollingUpdate InPlaceIfPossible InPlaceOnly", 1);
    bool stays = field_bool(decoder, rolling, "paused", false) || type == 0;
    clones->strategy = stays ? UPDATE_ON_DELETE : UPDATE_ROLLING;
    clones->max_surge = (IntOrPercent){0, false};
    clones->max_unavailable = (IntOrPercent){20, true};
    read_pace(decoder, rolling, clones);
    if (type > 2)
        warn_on_change(decoder, strategy, "type",
                       "updates in place are not simulated: the pods are replaced");
    if (field_int_or_percent(decoder, rolling, "partition", (IntOrPercent){0}).value > 0)
        warn_on_change(decoder, rolling, "partition",
                       "a partition is not simulated: all pods are updated");
}

const void *decode_clone_set(Decoder *decoder, Value *document, G_GNUC_UNUSED Object *object)
{
    Value *spec = field_section(decoder, document, "spec");
    WorkloadSpec clones = workload_read_replicas(decoder, spec, true);
    read_clone_strategy(decoder, field_map(decoder, spec, "updateStrategy"), &clones);
    workload_warn_of_claim_templates(decoder, spec);
    return workload_finish(decoder, document,
                           "replicas selector template volumeClaimTemplates scaleStrategy "
                           "updateStrategy revisionHistoryLimit minReadySeconds lifecycle "
                           "progressDeadlineSeconds",
                           &clones);
}
