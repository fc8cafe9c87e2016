/* workload_ref.c - keeps a Rollout at the template of the Deployment that it names. */
#include "controllers/controller.h"
#include "document/reader.h"
#include "manifest/fields/referents.h"
#include "state/lookup.h"

static bool is_behind(const Engine *engine, const Entry *entry)
{
    const Object *rollout = entry->stored.object;
    if (!rollout->definitions ||
        !g_str_equal(rollout->kind_name, workload_ref_controller.kind_name))
        return false;
    const Object *used = rollout->definitions->at[0];
    Target target = object_target(used, rollout->cluster);
    const Entry *present =
        used->kind == KIND_DEPLOYMENT ? lookup_entry(engine, NULL, &target, NULL) : NULL;
    return present && referents_differ(present->stored.object, used);
}

static void review(Engine *engine, Entry *entry)
{
    if (is_behind(engine, entry))
        controller_wake(engine, &workload_ref_controller, entry, engine->now);
}

static void review_all(Engine *engine)
{
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_WORKLOAD)
        review(engine, entry);
}

/* What is being loaded has been read by the Deployments that come with it. */
static void object_changed(Engine *engine, Entry *entry, const Object *old, const Object *next)
{
    if (!next || engine->loading)
        return;
    if (next->kind == KIND_WORKLOAD)
        review(engine, entry);
    else if (next->kind == KIND_DEPLOYMENT && referent_was_used(engine->decoder, next) &&
             (!old || referents_differ(old, next)))
        review_all(engine);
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
    .restored = review_all,
};
