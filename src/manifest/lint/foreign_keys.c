/* Every label and annotation of a dump passes here, so each test begins with a byte or two. */
#include "manifest/lint/foreign_keys.h"

#include "manifest/fields/decoder_state.h"
#include "manifest/fields/fields.h"

#include <string.h>

#define KUEUE "kueue.x-k8s.io/"
#define INJECTION_WARNING "sidecar injection is not simulated: pods stay as they are written"

static const char queue_labels[] = KUEUE "queue-name " KUEUE "priority-class";

static const char deciding_labels[] =
    "kueue.x-k8s.io/max-exec-time-seconds kueue.x-k8s.io/pod-group-name "
    "scheduling.x-k8s.io/pod-group pod-group.scheduling.sigs.k8s.io "
    "kueue.x-k8s.io/prebuilt-workload-name";

static const char kueue_annotations[] =
    "job-min-parallelism podset-required-topology podset-preferred-topology "
    "podset-unconstrained-topology podset-slice-required-topology podset-slice-size "
    "podset-slice-required-topology-constraints podset-group-name pod-group-total-count "
    "elastic-job admission-gated-by";

static const char other_annotations[] =
    "controller.kubernetes.io/pod-deletion-cost scheduler.alpha.kubernetes.io/node-selector "
    "scheduler.alpha.kubernetes.io/defaultTolerations scheduling.k8s.io/group-name "
    "scheduler.alpha.kubernetes.io/tolerationsWhitelist openshift.io/node-selector";

static bool is_of_kueue(const char *key)
{
    return key[0] == 'k' && strncmp(key, "kueue", strlen("kueue")) == 0;
}

/* Meshes agree on the form: linkerd.io/inject: enabled, istio-injection: enabled. The pods of a
 * dump have their sidecars already. */
static bool asks_for_sidecar(const Object *object, const char *key, const char *value)
{
    if (object->uid)
        return false;
    if (object->kind == KIND_NAMESPACE && strcmp(key, "istio.io/rev") == 0)
        return true;
    return (value[0] == 'e' || value[0] == 't') && word_position(value, "enabled true") >= 0 &&
           (g_str_has_suffix(key, "/inject") || g_str_has_suffix(key, "injection")) &&
           (object->kind == KIND_NAMESPACE || kind_is_workload(object->kind));
}

static void check_spelling(Decoder *decoder, const Value *metadata, Sym key)
{
    Sym guess = nearest_word(decoder->pool, key, queue_labels);
    if (guess)
        field_warn(decoder, key, value_get(metadata, "labels"), key,
                   "unknown label, ignored; did you mean \"%s\"?", guess);
}

void foreign_check_labels(Decoder *decoder, const Value *metadata, Labels labels)
{
    const Object *object = decoder->state->frame->object;
    FOR_EACH (label, labels) {
        Sym key = label->key;
        if (key == SYM_QUEUE_NAME || key == SYM_QUEUE_PRIORITY)
            continue;
        if (strstr(key, "k8s.io") && word_position(key, deciding_labels) >= 0)
            field_warn(decoder, key, value_get(metadata, "labels"), key,
                       "this label is not simulated");
        else if (is_of_kueue(key))
            check_spelling(decoder, metadata, key);
        else if (asks_for_sidecar(object, key, label->value))
            field_warn(decoder, NULL, value_get(metadata, "labels"), key, INJECTION_WARNING);
    }
}

static bool is_deciding_annotation(const char *key)
{
    if (is_of_kueue(key))
        return g_str_has_prefix(key, KUEUE) &&
               word_position(key + strlen(KUEUE), kueue_annotations) >= 0;
    return word_position(key, other_annotations) >= 0;
}

/* One in a dump was made, whatever it was made for. */
static bool is_idle_hook(const Object *object, const char *key, const char *events)
{
    return key[0] == 'h' && strcmp(key, "helm.sh/hook") == 0 && !object->uid &&
           kind_is_workload(object->kind) && !strstr(events, "install") &&
           !strstr(events, "upgrade");
}

void foreign_check_annotation(Decoder *decoder, const Value *entry)
{
    const Object *object = decoder->state->frame->object;
    const char *key = entry->key, *value = value_text(entry);
    if (!value || value[0] == '\0')
        return;
    if (is_deciding_annotation(key))
        field_warn(decoder, key, entry, NULL, "this annotation is not simulated");
    else if (is_of_kueue(key) && word_position(key, queue_labels) >= 0)
        field_warn(decoder, key, entry, NULL, "ignored: this is a label, not an annotation");
    else if (is_idle_hook(object, key, value))
        field_warn(decoder, NULL, entry, NULL,
                   "Helm does not run this hook on install, but here it runs as any workload; "
                   "`helm template --no-hooks` leaves hooks out");
    else if (asks_for_sidecar(object, key, value))
        field_warn(decoder, NULL, entry, NULL, INJECTION_WARNING);
}
