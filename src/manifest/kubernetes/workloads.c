/* workloads.c - Pod, and the kinds that keep a number of pods running. */
#include "manifest/kubernetes/workloads.h"

#include "document/doc.h"
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/metadata.h"
#include "manifest/kubernetes/admit.h"
#include "manifest/kubernetes/membership.h"
#include "util/random.h"

#include <string.h>

enum { HASH_LENGTH = 10 };

WorkloadSpec workload_plain(void)
{
    return (WorkloadSpec){.replicas = 1,
                          .strategy = UPDATE_ON_DELETE,
                          .max_surge = {.value = -1},
                          .max_unavailable = {.value = -1},
                          .completions = -1,
                          .active_deadline = NEVER,
                          .time_to_live = NEVER,
                          .started = NO_TIME};
}

static void check_conditions(Decoder *decoder, const Value *status)
{
    const Value *conditions = value_get(status, "conditions");
    VALUE_FOR_EACH (condition, conditions) {
        Sym type = pool_sym(decoder->pool, value_text(value_get(condition, "type")));
        const char *warning =
            key_warning(decoder, IN_CONDITIONS, type, value_text(value_get(condition, "status")));
        if (warning)
            field_warn(decoder, warning, condition, NULL, "%s", warning);
    }
}

static void check_deletion_grace(Decoder *decoder, const Value *document, const PodSpec *pod)
{
    const Value *given = value_at(document, "metadata.deletionGracePeriodSeconds");
    int64_t seconds;
    if (value_integer(given, &seconds) && seconds != pod->grace / SECOND)
        field_warn(decoder, NULL, given, NULL,
                   "not simulated: the pod goes after its terminationGracePeriodSeconds");
}

static Phase read_phase(Decoder *decoder, Value *status)
{
    static const Phase phases[] = {PHASE_PENDING, PHASE_RUNNING, PHASE_SUCCEEDED, PHASE_FAILED,
                                   PHASE_RUNNING};
    int position =
        field_choice(decoder, status, "phase", "Pending Running Succeeded Failed Unknown", -1);
    return position < 0 ? PHASE_NONE : phases[position];
}

/* A dump may catch a preemption half done. */
static void read_preemption(Decoder *decoder, Value *status, WorkloadSpec *pod)
{
    pod->nominated_to = field_sym(decoder, status, "nominatedNodeName");
    const Value *disruption = status_condition(status, "DisruptionTarget");
    pod->disrupted = (int8_t)(disruption != NULL);
    pod->preempted = (int8_t)text_is(disruption, "reason", "PreemptionByScheduler");
}

/* What the Job controller keeps on its pods. */
static void read_tracking(const Value *metadata, WorkloadSpec *pod)
{
    VALUE_FOR_EACH (finalizer, value_get(metadata, "finalizers"))
        if (g_strcmp0(value_text(finalizer), "batch.kubernetes.io/job-tracking") == 0)
            pod->uncounted = true;
    const char *count = value_text(value_get(value_get(metadata, "annotations"),
                                             "batch.kubernetes.io/job-index-failure-count"));
    gint64 failures = 0;
    if (count && g_ascii_string_to_signed(count, 10, 0, INT32_MAX - 1, &failures, NULL))
        pod->index_failures = failures;
}

static bool is_unready(const Value *status)
{
    VALUE_FOR_EACH (condition, value_get(status, "conditions"))
        if (g_strcmp0(value_text(value_get(condition, "type")), "Ready") == 0)
            return !status_condition(status, "Ready");
    return false;
}

/* Admission refuses some pods whatever classes and LimitRanges exist, so those are refused on
 * input. `map` holds the spec. */
static void check_admissible(Decoder *decoder, const Value *map, const PodTemplate *template)
{
    const PodSpec *pod = template->spec;
    bool has_label_keys = pod->features & (FEATURE_SPREAD_LABEL_KEYS | FEATURE_AFFINITY_LABEL_KEYS);
    if ((!has_label_keys && pod->overhead.count == 0) || decoder->state->frame->errors > 0 ||
        decoder_reads_stored(decoder) || decoder_reads_resident(decoder))
        return;
    PodAdmission admission = {.ns = decoder->state->frame->object->ns,
                              .labels = template->labels,
                              .priority = template->priority,
                              .never_preempts = template->never_preempts};
    const char *refusal = admit_pod(decoder->pool, template, &admission).refusal;
    if (refusal)
        field_error(decoder, map, NULL, "%s", refusal);
}

const WorkloadSpec *workload_share(Pool *pool, const WorkloadSpec *workload)
{
    return pool_share_through(pool, workload->template, workload, sizeof *workload);
}

const void *decode_pod(Decoder *decoder, Value *document, Object *object)
{
    PodSpec pod;
    PodTemplate template =
        pod_template_read(decoder, field_section(decoder, document, "spec"), &pod);
    template.labels = object->labels;
    WorkloadSpec workload = workload_plain();
    Value *status = field_map(decoder, document, "status");
    workload.phase = read_phase(decoder, status);
    workload.started = field_timestamp(decoder, status, "startTime");
    read_preemption(decoder, status, &workload);
    workload.unready = (int8_t)is_unready(status);
    read_tracking(value_get(document, "metadata"), &workload);
    if (status)
        check_conditions(decoder, status);
    if (workload.phase != PHASE_NONE)
        workload.resident_on = g_steal_pointer(&template.node_name);
    if (object->deleting && workload.resident_on)
        check_deletion_grace(decoder, document, &pod);
    /* A daemon's pod names its node in its affinity, which would give each a shape of its own. */
    if (workload.resident_on && object->owner &&
        g_strcmp0(object->owner->kind_name, "DaemonSet") == 0)
        pod.affinity.required = (NodeTerms){0};
    workload.template = pod_template_share(decoder->pool, template, &pod);
    check_admissible(decoder, document, workload.template);
    workload.membership = membership_read(decoder, document, object, &workload);
    fields_known(decoder, document, OBJECT_FIELDS);
    return workload_share(decoder->pool, &workload);
}

/* The order of keys plays no part, nor does a field that is null or empty, which hashes to 0. */
static uint64_t hash_value(const Value *value, const Value *left_out)
{
    if (value_text(value))
        return value->text[0] != '\0' && value != left_out ? hash_text(1, value->text) : 0;
    uint64_t hash = 0;
    VALUE_FOR_EACH (child, value) {
        uint64_t part = hash_value(child, left_out);
        if (value->type == VALUE_LIST)
            hash = hash_mix(hash, part);
        else if (part != 0)
            hash += hash_text(part, child->key);
    }
    return hash;
}

/* The hash has the alphabet of SafeEncodeString, but not the value of ComputeHash. */
static Sym template_hash(Pool *pool, const Value *template, const Value *left_out)
{
    static const char letters[] = "bcdfghjklmnpqrstvwxz2456789";
    char text[HASH_LENGTH];
    uint64_t hash = hash_value(template, left_out);
    for (size_t i = 0; i < sizeof text; i++, hash /= sizeof letters - 1)
        text[i] = letters[hash % (sizeof letters - 1)];
    return pool_sym_sized(pool, text, sizeof text);
}

/* A Job or ReplicationController without labels takes its template's, and a Deployment speaks for
 * its ReplicaSets. */
static void check_queue_label(Decoder *decoder, const Value *template, Labels labels)
{
    const Object *object = decoder->state->frame->object;
    if (!labels_get(labels, SYM_QUEUE_NAME) || labels_get(object->labels, SYM_QUEUE_NAME))
        return;
    bool inherits = object->labels.count == 0 &&
                    (object->kind == KIND_JOB || object->kind == KIND_REPLICATION_CONTROLLER);
    if (!inherits && !(object->kind == KIND_REPLICA_SET && object->owner))
        field_warn(decoder, NULL, value_at(template, "metadata.labels"), SYM_QUEUE_NAME,
                   "in a template it puts the workload in no queue; add it to the object's own "
                   "labels");
}

const PodTemplate *workload_read_template_at(Decoder *decoder, Value *fields, bool rolls)
{
    const Annotations *annotations;
    Labels labels = metadata_read_template(decoder, fields, &annotations);
    const Value *member = value_get(value_at(fields, "metadata.labels"), CLUSTER_LABEL);
    if (member && !decoder->state->frame->object->cluster)
        field_warn(decoder, NULL, member, NULL,
                   "has no effect in a template; move it to the object's own labels");
    check_queue_label(decoder, fields, labels);
    PodSpec pod;
    PodTemplate template = pod_template_read(decoder, field_section(decoder, fields, "spec"), &pod);
    template.labels = labels;
    template.annotations = annotations;
    template.hash = rolls ? template_hash(decoder->pool, fields, NULL) : NULL;
    fields_known(decoder, fields, "metadata spec");
    const PodTemplate *shared = pod_template_share(decoder->pool, template, &pod);
    check_admissible(decoder, fields, shared);
    return shared;
}

const PodTemplate *workload_read_template(Decoder *decoder, Value *spec, bool rolls)
{
    return workload_read_template_at(decoder, field_section(decoder, spec, "template"), rolls);
}

void workload_check_selector(Decoder *decoder, Value *spec, const WorkloadSpec *workload)
{
    if (!workload->selector) {
        field_require(decoder, spec, "selector");
    } else if (workload->selector->requirements.count == 0) {
        field_invalid(decoder, spec, "selector", "an empty selector would select every pod");
    } else if (!selector_matches(workload->selector, workload->template->labels)) {
        Value *template = field_section(decoder, spec, "template");
        field_invalid(decoder, field_section(decoder, template, "metadata"), "labels",
                      "`selector` does not match template `labels`");
    }
}

static void check_runs_forever(Decoder *decoder, Value *spec)
{
    Value *pod = value_at(spec, "template.spec");
    const char *policy = value_text(value_get(pod, "restartPolicy"));
    if (policy && word_position(policy, "OnFailure Never") >= 0)
        field_error(decoder, pod, "restartPolicy",
                    "Unsupported value: \"%s\": supported values: \"Always\"", policy);
    if (field_any(pod, "activeDeadlineSeconds"))
        field_error(decoder, pod, "activeDeadlineSeconds",
                    "Forbidden: only the pods of a Job may have a deadline");
}

static WorkloadSpec read_replicated(Decoder *decoder, Value *spec, const Selector *selector,
                                    bool rolls)
{
    WorkloadSpec workload = workload_plain();
    workload.replicas = (int32_t)field_integer(decoder, spec, "replicas", 0, INT32_MAX, 1);
    workload.selector = selector;
    workload.template = workload_read_template(decoder, spec, rolls);
    check_runs_forever(decoder, spec);
    workload.min_ready = field_seconds(decoder, spec, "minReadySeconds", 0, 0);
    return workload;
}

WorkloadSpec workload_read_replicas(Decoder *decoder, Value *spec, bool rolls)
{
    size_t errors = fields_error_count(decoder);
    const Selector *selector = field_selector(decoder, spec, "selector");
    bool is_sound = fields_error_count(decoder) == errors;
    WorkloadSpec workload = read_replicated(decoder, spec, selector, rolls);
    if (!selector ? is_sound : fields_error_count(decoder) == errors)
        workload_check_selector(decoder, spec, &workload);
    return workload;
}

void workload_take_pod_sets(Pool *pool, WorkloadSpec *workload, PodSets sets)
{
    workload->set_name = sets.at[0].name;
    workload->template = sets.at[0].template;
    workload->replicas = (int32_t)sets.at[0].count;
    workload->further_sets = (PodSets)LIST_SHARE(pool, sets.at + 1, sets.count - 1);
}

const WorkloadSpec *workload_finish(Decoder *decoder, Value *document, const char *spec_fields,
                                    const WorkloadSpec *workload)
{
    check_conditions(decoder, value_get(document, "status"));
    fields_known(decoder, value_get(document, "spec"), spec_fields);
    fields_known(decoder, document, OBJECT_FIELDS);
    return workload_share(decoder->pool, workload);
}

/* As in EqualIgnoreHash, a Deployment or a Rollout knows its ReplicaSet by the template without
 * that label. */
static void read_revision(Decoder *decoder, Value *document, WorkloadSpec *replica_set)
{
    const Value *template = value_at(document, "spec.template");
    const Value *annotations = value_at(document, "metadata.annotations");
    const char *number = value_text(value_get(annotations, "deployment.kubernetes.io/revision"));
    number = number ? number : value_text(value_get(annotations, "rollout.argoproj.io/revision"));
    const Value *labels = value_at(template, "metadata.labels");
    const Value *hash = value_get(labels, SYM_TEMPLATE_HASH);
    hash = hash ? hash : value_get(labels, "rollouts-pod-template-hash");
    replica_set->revision = template_hash(decoder->pool, template, hash);
    replica_set->revision_number = number ? g_ascii_strtoll(number, NULL, 10) : 0;
}

const void *decode_replica_set(Decoder *decoder, Value *document, Object *object)
{
    WorkloadSpec workload =
        workload_read_replicas(decoder, field_section(decoder, document, "spec"), false);
    if (object->owner)
        read_revision(decoder, document, &workload);
    return workload_finish(decoder, document, "replicas selector template minReadySeconds",
                           &workload);
}

const void *decode_replication_controller(Decoder *decoder, Value *document, Object *object)
{
    size_t errors = fields_error_count(decoder);
    Value *spec = field_section(decoder, document, "spec");
    Labels wanted = field_labels(decoder, spec, "selector");
    WorkloadSpec workload = read_replicated(decoder, spec, NULL, false);
    Labels labels = workload.template->labels;
    workload.selector = selector_of_labels(decoder, wanted.count > 0 ? wanted : labels);
    if (fields_error_count(decoder) == errors)
        workload_check_selector(decoder, spec, &workload);
    if (object->labels.count == 0)
        object->labels = labels;
    return workload_finish(decoder, document, "replicas selector template minReadySeconds",
                           &workload);
}

/* Reads the strategy whose one other type is `other`, and gives its `rollingUpdate` or NULL. */
static Value *read_strategy(Decoder *decoder, Value *spec, UpdateStrategy other,
                            WorkloadSpec *workload)
{
    bool recreates = other == UPDATE_RECREATE;
    Value *strategy = field_map(decoder, spec, recreates ? "strategy" : "updateStrategy");
    const char *types = recreates ? "RollingUpdate Recreate" : "RollingUpdate OnDelete";
    bool rolls = field_choice(decoder, strategy, "type", types, 0) == 0;
    workload->strategy = (int32_t)(rolls ? UPDATE_ROLLING : other);
    workload->max_surge = recreates ? (IntOrPercent){25, true} : (IntOrPercent){0, false};
    workload->max_unavailable = recreates ? (IntOrPercent){25, true} : (IntOrPercent){1, false};
    fields_known(decoder, strategy, "type rollingUpdate");
    return field_map(decoder, strategy, "rollingUpdate");
}

void workload_read_unavailable(Decoder *decoder, Value *rolling, WorkloadSpec *workload)
{
    workload->max_unavailable =
        field_portion(decoder, rolling, "maxUnavailable", workload->max_unavailable);
    if (workload->max_unavailable.value == 0 && workload->max_surge.value == 0)
        field_invalid(decoder, rolling, "maxUnavailable", "may not be 0 when `maxSurge` is 0");
}

static void forbid_unless_rolling(Decoder *decoder, Value *rolling, const WorkloadSpec *workload)
{
    if (rolling && workload->strategy != UPDATE_ROLLING)
        field_error(decoder, rolling, NULL,
                    "Forbidden: may be specified only when strategy `type` is 'RollingUpdate'");
}

const void *decode_deployment(Decoder *decoder, Value *document, G_GNUC_UNUSED Object *object)
{
    Value *spec = field_section(decoder, document, "spec");
    WorkloadSpec workload = workload_read_replicas(decoder, spec, true);
    Value *rolling = read_strategy(decoder, spec, UPDATE_RECREATE, &workload);
    forbid_unless_rolling(decoder, rolling, &workload);
    workload.max_surge = field_int_or_percent(decoder, rolling, "maxSurge", workload.max_surge);
    workload_read_unavailable(decoder, rolling, &workload);
    fields_known(decoder, rolling, "maxSurge maxUnavailable");
    workload.paused = field_bool(decoder, spec, "paused", false);
    return workload_finish(
        decoder, document,
        "replicas selector template strategy minReadySeconds revisionHistoryLimit "
        "paused progressDeadlineSeconds",
        &workload);
}

static void read_staging(Decoder *decoder, Value *rolling, WorkloadSpec *workload)
{
    workload->partition = (int32_t)field_integer(decoder, rolling, "partition", 0, INT32_MAX, 0);
    IntOrPercent pace =
        field_int_or_percent(decoder, rolling, "maxUnavailable", (IntOrPercent){1, false});
    if ((pace.value != 1 || pace.is_percent) && decoder_reads_change(decoder))
        field_warn(decoder, NULL, rolling, "maxUnavailable",
                   "ignored, as by Kubernetes 1.34: a StatefulSet rolls one pod at a time");
    fields_known(decoder, rolling, "partition maxUnavailable");
}

void workload_warn_of_claim_templates(Decoder *decoder, Value *spec)
{
    const Value *claims = field_list(decoder, spec, "volumeClaimTemplates");
    if (claims && claims->length > 0)
        field_warn(decoder, NULL, claims, NULL, VOLUME_CLAIMS_WARNING);
}

const void *decode_stateful_set(Decoder *decoder, Value *document, G_GNUC_UNUSED Object *object)
{
    Value *spec = field_section(decoder, document, "spec");
    WorkloadSpec workload = workload_read_replicas(decoder, spec, true);
    workload.ordered =
        field_choice(decoder, spec, "podManagementPolicy", "Parallel OrderedReady", true);
    Value *ordinals = field_map(decoder, spec, "ordinals");
    workload.first_ordinal = (int32_t)field_integer(decoder, ordinals, "start", 0, INT32_MAX, 0);
    fields_known(decoder, ordinals, "start");
    Value *rolling = read_strategy(decoder, spec, UPDATE_ON_DELETE, &workload);
    forbid_unless_rolling(decoder, rolling, &workload);
    read_staging(decoder, rolling, &workload);
    workload.revision =
        field_sym(decoder, field_map(decoder, document, "status"), "updateRevision");
    workload_warn_of_claim_templates(decoder, spec);
    return workload_finish(
        decoder, document,
        "replicas selector template volumeClaimTemplates serviceName "
        "podManagementPolicy updateStrategy revisionHistoryLimit minReadySeconds "
        "persistentVolumeClaimRetentionPolicy ordinals",
        &workload);
}

const void *decode_daemon_set(Decoder *decoder, Value *document, G_GNUC_UNUSED Object *object)
{
    Value *spec = field_section(decoder, document, "spec");
    WorkloadSpec workload = workload_read_replicas(decoder, spec, true);
    workload.replicas = 0;
    if (field_any(spec, "replicas"))
        field_warn(decoder, NULL, spec, "replicas",
                   "unknown field, ignored: a DaemonSet has one pod on each node");
    Value *rolling = read_strategy(decoder, spec, UPDATE_ON_DELETE, &workload);
    if (workload.strategy == UPDATE_ROLLING) {
        workload.max_surge = field_portion(decoder, rolling, "maxSurge", workload.max_surge);
        workload_read_unavailable(decoder, rolling, &workload);
        fields_known(decoder, rolling, "maxSurge maxUnavailable");
    }
    if (workload.max_surge.value != 0 && workload.max_unavailable.value != 0)
        field_invalid(decoder, rolling, "maxSurge",
                      "may not be set when maxUnavailable is non-zero");
    /* Its status names no revision. If it says that no pod is updated, none has this one. */
    const Value *status = value_get(document, "status");
    if ((value_get(status, "updatedNumberScheduled") ||
         integer_at(status, "observedGeneration") > 0) &&
        integer_at(status, "desiredNumberScheduled") > 0 &&
        integer_at(status, "updatedNumberScheduled") == 0)
        workload.revision = workload.template->hash;
    return workload_finish(decoder, document,
                           "selector template updateStrategy minReadySeconds revisionHistoryLimit",
                           &workload);
}
