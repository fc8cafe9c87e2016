#include "templates/stored_fields.h"

#include "document/words.h"

#include <string.h>

static const char defaulted[] =
    "replicas strategy updateStrategy rollingUpdate type maxSurge maxUnavailable partition "
    "podManagementPolicy revisionHistoryLimit progressDeadlineSeconds "
    "parallelism completions completionMode backoffLimit suspend podReplacementPolicy "
    "concurrencyPolicy successfulJobsHistoryLimit failedJobsHistoryLimit "
    "dnsPolicy restartPolicy schedulerName terminationGracePeriodSeconds "
    "resources imagePullPolicy terminationMessagePath terminationMessagePolicy protocol scheme "
    "timeoutSeconds periodSeconds successThreshold failureThreshold defaultMode";

/* Karmada marks each workload that it claims with labels and annotations of its own. */
static bool is_always_stored(const Value *workload, const Value *map, const char *key)
{
    if (map == value_get(workload, "metadata"))
        return word_position(key, "labels annotations") >= 0;
    if (strcmp(key, "securityContext") == 0)
        return value_get(map, "containers");
    return word_position(map->key ? map->key : "", "labels annotations nodeSelector") < 0 &&
           word_position(key, defaulted) >= 0;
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
    Value *value = workload;
    for (char **step = steps; value && *step; step++) {
        Value *next = value->type == VALUE_LIST ? item_at(value, *step) : value_get(value, *step);
        if (!next && value->type == VALUE_MAP && is_always_stored(workload, value, *step))
            next = value_set(value, arena_text(arena, *step, strlen(*step)),
                             value_new(arena, step[1] ? VALUE_MAP : VALUE_NULL));
        value = next;
    }
    return value;
}
