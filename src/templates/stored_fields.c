#include "templates/stored_fields.h"

#include "document/doc.h"
#include "document/words.h"
#include "model/command.h"

#include <string.h>

#define OF_OWNER "replicas revisionHistoryLimit "
#define OF_JOB "parallelism completions completionMode backoffLimit suspend podReplacementPolicy"
#define OF_CONTAINER "resources imagePullPolicy terminationMessagePath terminationMessagePolicy"
#define OF_PROBE "timeoutSeconds periodSeconds successThreshold failureThreshold"

/* What the API server adds, and Karmada too: it marks each workload that it claims. */
static const struct {
    const char *kinds; /* NULL: any */
    const char *path;  /* how the map's path ends: ^ is the root, and list indexes are left out */
    const char *keys;
} defaults[] = {
    {NULL, "^.metadata", "labels annotations"},
    {"Deployment", "^.spec", OF_OWNER "strategy progressDeadlineSeconds"},
    {"StatefulSet", "^.spec",
     OF_OWNER "updateStrategy podManagementPolicy persistentVolumeClaimRetentionPolicy"},
    {"DaemonSet", "^.spec", "revisionHistoryLimit updateStrategy"},
    {"ReplicaSet ReplicationController", "^.spec", "replicas"},
    {"Job", "^.spec", OF_JOB},
    {"Job", "^.spec.template", "metadata"},
    {"Job", "^.spec.template.metadata", "labels"},
    {"CronJob", "^.spec",
     "suspend concurrencyPolicy successfulJobsHistoryLimit failedJobsHistoryLimit"},
    {NULL, ".strategy", "type rollingUpdate"},
    {NULL, ".updateStrategy", "type rollingUpdate"},
    {"Deployment DaemonSet", ".rollingUpdate", "maxSurge maxUnavailable"},
    {"StatefulSet", ".rollingUpdate", "partition"},
    {NULL, ".persistentVolumeClaimRetentionPolicy", "whenDeleted whenScaled"},
    {NULL, ".containers", OF_CONTAINER},
    {NULL, ".initContainers", OF_CONTAINER},
    {NULL, ".ports", "protocol"},
    {NULL, "Probe", OF_PROBE},
    {NULL, ".httpGet", "scheme path"},
    {NULL, ".volumes.configMap", "defaultMode"},
    {NULL, ".volumes.secret", "defaultMode"},
};

static bool is_always_stored(const char *kind, const char *path, const Value *map, const char *key)
{
    if (value_get(map, "containers"))
        return word_position(key, "dnsPolicy restartPolicy schedulerName securityContext "
                                  "terminationGracePeriodSeconds") >= 0 ||
               (strcmp(key, "serviceAccountName") == 0 && value_get(map, "serviceAccount"));
    for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++)
        if ((!defaults[i].kinds || word_position(kind, defaults[i].kinds) >= 0) &&
            g_str_has_suffix(path, defaults[i].path) && word_position(key, defaults[i].keys) >= 0)
            return true;
    return false;
}

/* Its type cannot be changed alone, as the defaults of a rolling update stay behind. */
static void supply_rolling_update(Arena *arena, Value *strategy)
{
    if (value_is(strategy, VALUE_MAP) && !text_is(strategy, "type", "Recreate"))
        doc_default((Doc){arena, strategy}, "{\"rollingUpdate\": {\"maxSurge\": \"25%\"}}");
}

static Value *item_at(const Value *list, const char *position)
{
    guint64 index;
    if (!g_ascii_string_to_unsigned(position, 10, 0, UINT32_MAX, &index, NULL))
        return NULL;
    Value *item = list->first;
    for (; item && index > 0; index--)
        item = item->next;
    return item;
}

/* None of these fields has an escape in its key. */
Value *stored_field(Arena *arena, Value *workload, const char *pointer)
{
    g_auto(GStrv) steps = g_strsplit(pointer + (*pointer == '/'), "/", -1);
    const char *api_version = text_at(workload, "apiVersion");
    bool is_custom = api_version && api_version_is_custom(api_version); /* Volcano has a Job too */
    const char *kind = is_custom ? "custom" : text_at(workload, "kind");
    g_autoptr(GString) path = g_string_new("^");
    Value *value = workload;
    for (char **step = steps; value && *step; step++) {
        if (value->type == VALUE_LIST) {
            value = item_at(value, *step);
            continue;
        }
        if (strcmp(path->str, "^.spec.strategy") == 0)
            supply_rolling_update(arena, value);
        Value *next = value_get(value, *step);
        if (!next && value->type == VALUE_MAP && is_always_stored(kind, path->str, value, *step))
            next = value_set(value, arena_text(arena, *step, strlen(*step)),
                             value_new(arena, step[1] ? VALUE_MAP : VALUE_NULL));
        g_string_append_printf(path, ".%s", *step);
        value = next;
    }
    return value;
}
