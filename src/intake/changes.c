#include "intake/changes.h"

#include "admission/cluster_queues.h"
#include "manifest/fields/definitions.h"
#include "member/member_catalog.h"
#include "templates/classes.h"

static unsigned stale_after_change_of(const Object *object)
{
    switch (object->kind) {
    case KIND_SERVICE:
    case KIND_DISRUPTION_BUDGET:
        return STALE_SELECTORS;
    case KIND_CONFIG_MAP:
        return object->spec ? STALE_SCHEDULERS : 0;
    case KIND_SCHEDULER_CONFIG:
        return STALE_SCHEDULERS;
    case KIND_PRIORITY_CLASS:
    case KIND_RUNTIME_CLASS:
    case KIND_LIMIT_RANGE:
    case KIND_WORKLOAD_PRIORITY_CLASS:
        return STALE_SHAPES;
    case KIND_PROPAGATION_POLICY:
    case KIND_CLUSTER_PROPAGATION_POLICY:
        return STALE_POLICIES;
    case KIND_OVERRIDE_POLICY:
    case KIND_CLUSTER_OVERRIDE_POLICY:
        return STALE_POLICIES | STALE_SHAPES;
    case KIND_CLUSTER_TAINT_POLICY:
        return STALE_TAINT_POLICIES;
    case KIND_RESOURCE_FLAVOR:
        return STALE_QUOTA | STALE_SHAPES;
    case KIND_NAMESPACE:
    case KIND_COHORT:
    case KIND_CLUSTER_QUEUE:
    case KIND_LOCAL_QUEUE:
    case KIND_ADMISSION_CHECK:
        return STALE_QUOTA;
    default:
        return 0;
    }
}

static void file_cron_job(Engine *engine, Entry *entry, const Object *next)
{
    label_files_remove(engine->intake.cron_jobs, entry);
    g_hash_table_remove(engine->intake.restless_cron_jobs, entry);
    if (!next || entry->cluster)
        return;
    policy_file_workload(engine->intake.cron_jobs, next, entry);
    g_hash_table_add(engine->intake.restless_cron_jobs, entry);
}

void changes_note(Engine *engine, Entry *entry, const Object *old, const Object *next)
{
    Kind kind = entry->stored.object->kind;
    if (kind_has_binding(kind) || kind == KIND_NODE)
        return;
    if (kind == KIND_CRON_JOB)
        file_cron_job(engine, entry, next);
    if (kind_is_definition(kind) && next)
        definitions_learn(engine->decoder, next);
    else if (kind_is_definition(kind))
        definitions_forget(engine->decoder, old);
    classes_follow(engine, old, next);
    member_catalogs_follow(engine, entry, old, next);
    unsigned stale =
        (old ? stale_after_change_of(old) : 0) | (next ? stale_after_change_of(next) : 0);
    if (stale & (STALE_SHAPES | STALE_POLICIES | STALE_QUOTA))
        g_array_append_vals(engine->intake.changes, &(ObjectChange){old, next}, 1);
    engine->stale |= stale;
}

static void follow_in_indexes(Engine *engine, const ObjectChange *change)
{
    const Object *object = change->next ? change->next : change->old;
    PolicyIndex *index =
        kind_is_override(object->kind) ? &engine->intake.overrides : &engine->intake.policies;
    if (kind_is_policy(object->kind) && change->old)
        policy_index_remove(index, change->old);
    if (kind_is_policy(object->kind) && change->next)
        policy_index_add(index, change->next);
    if (stale_after_change_of(object) & STALE_QUOTA)
        cluster_queues_follow(engine, object);
}

ObjectChanges changes_apply(Engine *engine)
{
    const GArray *noted = engine->intake.changes;
    ObjectChanges changes = {(const ObjectChange *)noted->data, noted->len};
    FOR_EACH (change, changes)
        follow_in_indexes(engine, change);
    return changes;
}

void changes_forget(Engine *engine)
{
    g_array_set_size(engine->intake.changes, 0);
}
