#include "manifest/unchecked.h"

#include "manifest/fields/metadata.h"

#include <string.h>

enum { MOST_KEYS = 5 };

#define ANY "*" /* each item of a list */

static const char *const paths[][MOST_KEYS + 1] = {
    {"metadata", "annotations", "berth.sim/ready-after"},
    {"metadata", "annotations", "berth.sim/cpu-used"},
    {"metadata", "annotations", DELETION_COST},
    {"spec", "template", "metadata", "annotations", "berth.sim/ready-after"},
    {"spec", "template", "metadata", "annotations", DELETION_COST},
    {"metadata", "annotations", "berth.sim/gang"},
    {"metadata", "annotations", "berth.sim/checkpoint-every"},
    {"metadata", "annotations", "kueue.x-k8s.io/job-min-parallelism"},
    {"spec", "podFailurePolicy"},
    {"spec", "successPolicy"},
    {"spec", "backoffLimitPerIndex"},
    {"spec", "maxFailedIndexes"},
    {"spec", "failover", "application"},
    {"spec", "overriders", "commandOverrider"},
    {"spec", "overriders", "argsOverrider"},
    {"spec", "overrideRules", ANY, "overriders", "commandOverrider"},
    {"spec", "overrideRules", ANY, "overriders", "argsOverrider"},
    {"spec", "taints", ANY, "timeAdded"},
    {"status", "conditions", ANY, "lastTransitionTime"},
    {"status", "updateRevision"},
};

bool kind_was_unchecked(Kind kind)
{
    return kind == KIND_CRON_JOB || kind == KIND_AUTOSCALER || kind == KIND_CLUSTER_TAINT_POLICY ||
           kind == KIND_WORKLOAD_REBALANCER || kind == KIND_TRAINING_RUNTIME;
}

static bool remove_all(Value *value, const char *const *path)
{
    if (!value || !*path) {
        if (value)
            value_remove(value);
        return value;
    }
    if (strcmp(*path, ANY) != 0)
        return remove_all(value_get(value, *path), path + 1);
    bool any = false;
    VALUE_FOR_EACH (item, value)
        any |= remove_all(item, path + 1);
    return any;
}

Value *without_unchecked_fields(Arena *arena, const Value *document)
{
    Value *copy = value_copy(arena, document);
    bool any = false;
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        any |= remove_all(copy, paths[i]);
    return any ? copy : NULL;
}
