/* rollouts.c - Argo's Rollout and OpenKruise's CloneSet, each read as the nearest Deployment. */
#include "document/doc.h"
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/definitions.h"
#include "manifest/fields/referents.h"
#include "manifest/kubernetes/source.h"
#include "manifest/kubernetes/workloads.h"
#include "util/json_writer.h"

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

/* NULL after an error. */
static const Object *find_deployment(Decoder *decoder, Value *reference, const Object *rollout)
{
    Sym name = field_required_sym(decoder, reference, "name");
    const Object *deployment = name ? referent_find(decoder, rollout, name) : NULL;
    if (deployment)
        definitions_remember(decoder, deployment);
    else if (name)
        field_error(decoder, reference, "name",
                    "Deployment %s/%.253s was not found: it must be there before the Rollout, or "
                    "come with it",
                    rollout->ns, name);
    bool scales_down =
        field_choice(decoder, reference, "scaleDown", "never onsuccess progressively", 0) > 0;
    if (scales_down && deployment && ((const WorkloadSpec *)deployment->spec)->replicas > 0)
        field_warn(decoder, NULL, reference, "scaleDown",
                   "not simulated: the Deployment keeps its pods until you scale it down");
    fields_known(decoder, reference, "apiVersion kind name scaleDown");
    return deployment;
}

static const Grouping *grouping_with_template_of(Decoder *decoder, const Object *deployment)
{
    const Value *source = object_source(decoder_state(decoder)->scratch, deployment);
    g_autofree char *json = value_to_json(value_at(source, "spec.template"));
    Sym template = pool_sym(decoder->pool, json);
    Grouping grouping = {.sources = LIST_SHARE(decoder->pool, &template, 1)};
    return POOL_SHARE(decoder->pool, &grouping);
}

static WorkloadSpec read_by_reference(Decoder *decoder, Value *spec, const Object *deployment)
{
    const WorkloadSpec *lender = deployment->spec;
    const Value *containers = value_at(spec, "template.spec.containers");
    if (containers && containers->first && !decoder_reads_stored(decoder))
        field_error(decoder, spec, "template",
                    "Forbidden: template must be empty for workload reference rollout");
    WorkloadSpec rollout = workload_plain();
    rollout.replicas = (int32_t)field_integer(decoder, spec, "replicas", 0, INT32_MAX, 1);
    rollout.min_ready = field_seconds(decoder, spec, "minReadySeconds", 0, 0);
    rollout.template = lender->template;
    rollout.grouping = grouping_with_template_of(decoder, deployment);
    const Selector *own = field_selector(decoder, spec, "selector");
    rollout.selector = own ? own : lender->selector;
    if (own && !selector_matches(own, rollout.template->labels))
        field_invalid(decoder, spec, "selector",
                      "does not match the `labels` of the Deployment's template");
    return rollout;
}

/* A dump may catch it at a step that pauses, before a promotion, or after an abort. */
static void read_rollout_status(Decoder *decoder, Value *status, WorkloadSpec *rollout)
{
    const Value *pauses = field_list(decoder, status, "pauseConditions");
    rollout->paused |= (pauses && pauses->first) || field_bool(decoder, status, "abort", false);
    rollout->revision = field_sym(decoder, status, "currentPodHash");
}

const void *decode_rollout(Decoder *decoder, Value *document, Object *object)
{
    Value *spec = field_section(decoder, document, "spec");
    Value *reference = field_map(decoder, spec, "workloadRef");
    int kind =
        reference && field_require(decoder, reference, "kind")
            ? field_choice(decoder, reference, "kind", "Deployment ReplicaSet PodTemplate", -1)
            : -1;
    if (kind > 0) {
        field_warn(decoder, NULL, reference, "kind",
                   "not simulated: no pods are made for this Rollout; give it the template, or "
                   "name a Deployment");
        object->kind = KIND_OTHER;
        return NULL;
    }
    const Object *deployment = kind == 0 ? find_deployment(decoder, reference, object) : NULL;
    if (reference && !deployment)
        return NULL;
    WorkloadSpec rollout = deployment ? read_by_reference(decoder, spec, deployment)
                                      : workload_read_replicas(decoder, spec, true);
    read_rollout_strategy(decoder, field_map(decoder, spec, "strategy"), &rollout);
    rollout.paused = field_bool(decoder, spec, "paused", false);
    if (object->uid)
        read_rollout_status(decoder, field_map(decoder, document, "status"), &rollout);
    return workload_finish(decoder, document,
                           "replicas selector template workloadRef strategy minReadySeconds paused "
                           "revisionHistoryLimit progressDeadlineSeconds progressDeadlineAbort "
                           "restartAt rollbackWindow analysis",
                           &rollout);
}

/* A dump's CloneSet has stopped if no more pods are old than its partition keeps so. */
static bool rests_at_partition(const Value *status, int64_t partition)
{
    int64_t old = integer_at(status, "replicas") - integer_at(status, "updatedReplicas");
    return value_get(status, "updatedReplicas") && old > 0 && old <= partition;
}

/* Its v1beta1 moved the settings into `rollingUpdate`. A paused CloneSet still scales. */
static void read_clone_strategy(Decoder *decoder, Value *strategy, const Value *status,
                                WorkloadSpec *clones)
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
    IntOrPercent partition = field_int_or_percent(decoder, rolling, "partition", (IntOrPercent){0});
    clones->paused =
        rests_at_partition(status, int_or_percent_of(partition, clones->replicas, true));
    if (partition.value > 0 && !clones->paused)
        warn_on_change(decoder, rolling, "partition",
                       "a partition is not simulated: all pods are updated");
}

const void *decode_clone_set(Decoder *decoder, Value *document, Object *object)
{
    Value *spec = field_section(decoder, document, "spec");
    WorkloadSpec clones = workload_read_replicas(decoder, spec, true);
    read_clone_strategy(decoder, field_map(decoder, spec, "updateStrategy"),
                        object->uid ? value_get(document, "status") : NULL, &clones);
    workload_warn_of_claim_templates(decoder, spec);
    return workload_finish(decoder, document,
                           "replicas selector template volumeClaimTemplates scaleStrategy "
                           "updateStrategy revisionHistoryLimit minReadySeconds lifecycle "
                           "progressDeadlineSeconds",
                           &clones);
}
