/* workload_ref.c - keeps a Rollout at the template of the Deployment that it names. */
#include "controllers/controller.h"
#include "document/reader.h"
#include "manifest/fields/referents.h"
#include "state/lookup.h"

/* NULL unless the object is a Rollout that names one. */
static const Object *deployment_of(const Object *object)
{
    const Object *used = object && object->definitions ? object->definitions->at[0] : NULL;
    return used && used->kind == KIND_DEPLOYMENT &&
                   g_str_equal(object->kind_name, workload_ref_controller.kind_name)
               ? used
               : NULL;
}

static Heading heading_of(const Object *deployment)
{
    return heading_of_object(KIND_DEPLOYMENT, deployment->ns, deployment->name);
}

static bool is_behind(const Engine *engine, const Entry *entry)
{
    const Object *rollout = entry->stored.object, *used = deployment_of(rollout);
    if (!used)
        return false;
    Target target = object_target(used, rollout->cluster);
    const Entry *present = lookup_entry(engine, NULL, &target, NULL);
    return present && referents_differ(present->stored.object, used);
}

static void review(Engine *engine, Entry *entry)
{
    if (is_behind(engine, entry))
        controller_wake(engine, &workload_ref_controller, entry, engine->now);
}

static void file(Engine *engine, Entry *entry, const Object *object)
{
    const Object *used = deployment_of(object);
    if (!used)
        return;
    label_files_add(engine->controllers.rollouts, heading_of(used), entry);
    review(engine, entry);
}

static void object_changed(Engine *engine, Entry *entry, const Object *old, const Object *next)
{
    if (deployment_of(old))
        label_files_remove(engine->controllers.rollouts, entry);
    file(engine, entry, next);
    if (!next || next->kind != KIND_DEPLOYMENT)
        return;
    g_autoptr(GPtrArray) rollouts = g_ptr_array_new();
    label_files_gather(engine->controllers.rollouts, heading_of(next), rollouts);
    FOR_EACH_IN (Entry, rollout, rollouts)
        review(engine, rollout);
}

static void restored(Engine *engine)
{
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_WORKLOAD)
        file(engine, entry, entry->stored.object);
}

/* Any patch has the Rollout read again. A new template also ends the pause of the last. */
static void reconcile(Engine *engine, Entry *entry, Commands *commands)
{
    static const char resume[] = "{\"status\": {\"pauseConditions\": null, \"abort\": null}}";
    if (is_behind(engine, entry))
        commands_patch(commands, entry,
                       read_json(commands->arena, entry->stored.object->uid ? resume : "{}"));
}

const Controller workload_ref_controller = {
    .kinds = KIND_BIT(KIND_WORKLOAD),
    .kind_name = "Rollout",
    .timers = TIMERS_OF_CONTROLLERS,
    .reconcile = reconcile,
    .object_changed = object_changed,
    .restored = restored,
};
