#include "intake/load.h"

#include "intake/adoption.h"
#include "intake/inference.h"
#include "intake/lint.h"
#include "intake/objects.h"
#include "intake/refresh.h"
#include "manifest/decoder.h"
#include "member/budgets.h"
#include "member/members.h"
#include "model/cron_job.h"
#include "state/bindings.h"
#include "state/lookup.h"
#include "state/rounds.h"

static TaintTimes taint_dates_of(const Object *object)
{
    return object->kind == KIND_NODE      ? ((const NodeSpec *)object->spec)->taint_dates
           : object->kind == KIND_CLUSTER ? ((const ClusterSpec *)object->spec)->taint_dates
                                          : (TaintTimes){0};
}

/* Objects that are only stored do not count, as a run leaves them out. */
static Time newest_timestamp(ObjectList objects)
{
    Time newest = NO_TIME;
    FOR_EACH (each, objects) {
        const Object *object = *each;
        if (object->kind != KIND_OTHER && (object->kind != KIND_CONFIG_MAP || object->spec))
            newest = MAX(newest, object->created);
        if (kind_is_workload(object->kind))
            newest = MAX(newest, ((const WorkloadSpec *)object->spec)->started);
        if (object->kind == KIND_NODE)
            newest = MAX(newest, ((const NodeSpec *)object->spec)->last_report);
        FOR_EACH (date, taint_dates_of(object))
            newest = MAX(newest, date->since);
        if (object->kind == KIND_CRON_JOB) {
            CronJobRuns runs = ((const CronJobSpec *)object->spec)->loaded;
            newest = MAX(newest, MAX(runs.last_schedule, runs.last_success));
        }
    }
    return newest;
}

/* The epoch is after every timestamp, so that all of a dump's past lies before time 0. */
static void set_dates(Engine *engine, ObjectList objects)
{
    Time newest = newest_timestamp(objects), given = engine->scenario->starts_at;
    Time usual = engine->options.starts_today ? engine->options.database_date : DEFAULT_STARTS_AT;
    engine->starts_at = given != NO_TIME ? given : newest >= 0 ? newest : usual;
    engine->epoch = newest == NO_TIME ? 0 : MAX(newest + SECOND, given);
}

static bool is_consulted(const Object *object)
{
    Kind kind = object->kind;
    return (kind == KIND_NAMESPACE && object->deleting) || kind == KIND_PRIORITY_CLASS ||
           kind == KIND_RUNTIME_CLASS || kind == KIND_LIMIT_RANGE ||
           kind == KIND_WORKLOAD_PRIORITY_CLASS;
}

static void put_with_copies(Draft *draft, const Object *object)
{
    if (object->annotations->copies < 0)
        draft_put(draft, object);
    for (int32_t i = 0; i < object->annotations->copies; i++)
        draft_put(draft, object_child(draft->engine->pool, object, (size_t)i));
}

static bool is_sound(const Draft *draft, const Object *object, const char *fault)
{
    if (fault)
        problems_invalid(draft->engine->decoder->problems, object->place, OBJECT_FORMAT ": %s",
                         OBJECT_ARGS(object), fault);
    return !fault;
}

/* Leaves out the objects that are refused. */
static void validate_all(Draft *draft, GPtrArray *objects,
                         const char *(*validate)(Draft *, const Object *))
{
    guint kept = 0;
    for (guint i = 0; i < objects->len; i++) {
        const Object *object = objects->pdata[i];
        if (is_sound(draft, object, validate(draft, object)))
            objects->pdata[kept++] = (void *)object;
    }
    g_ptr_array_set_size(objects, (gint)kept);
}

/* A dump may lack a class that its objects name, but a manifest must not bring in another. */
static const char *validate_overlay(Draft *draft, const Overlay *overlay)
{
    Object unstored = *overlay->stored;
    unstored.uid = NULL;
    const char *fault = validate_object(draft, overlay->manifest);
    return g_strcmp0(fault, validate_object(draft, &unstored)) != 0 ? fault : NULL;
}

/* Of several over one object, the last result has all their changes. */
static ObjectList valid_overlays(Draft *draft, Overlays overlays)
{
    ObjectRef *results = ARENA_NEW(pool_arena(draft->engine->pool), ObjectRef, overlays.count);
    size_t count = 0;
    g_autoptr(GHashTable) superseded = g_hash_table_new(NULL, NULL);
    FOR_EACH (overlay, overlays)
        g_hash_table_add(superseded, (void *)overlay->stored);
    FOR_EACH (overlay, overlays)
        if (is_sound(draft, overlay->manifest, validate_overlay(draft, overlay)) &&
            !g_hash_table_contains(superseded, overlay->result))
            results[count++] = overlay->result;
    return (ObjectList){results, count};
}

static bool validate_input(Engine *engine, GPtrArray *objects, Overlays overlays)
{
    g_auto(Draft) draft;
    draft_init(&draft, engine);
    const Object *scenario = engine->scenario_object;
    const char *fault = rounds_fault_of_scenario(engine->pool, engine->scenario);
    if (fault)
        problems_error(engine->decoder->problems, scenario->place, OBJECT_FORMAT ": %s",
                       OBJECT_ARGS(scenario), fault);
    validate_all(&draft, objects, validate_size);
    draft_name_members(&draft, objects_in(objects));
    FOR_EACH_IN (const Object, object, objects)
        if (is_consulted(object))
            put_with_copies(&draft, object);
    infer_classes(&draft, objects);
    validate_all(&draft, objects, validate_object);
    engine->intake.overlays = valid_overlays(&draft, overlays);
    engine->fleet.is_declared = draft.members_declared;
    return problems_fault_count(engine->decoder->problems) == 0;
}

/* Members are there from the start, whenever their objects come. */
static void make_members(Engine *engine, const GPtrArray *objects)
{
    Sym last = NULL;
    FOR_EACH_IN (const Object, object, objects) {
        if (object->kind == KIND_CLUSTER && object->annotations->copies < 0)
            members_ensure(engine, object->name);
        if (engine->fleet.is_declared || !object->cluster || object->cluster == last)
            continue;
        last = object->cluster;
        member_join(engine, members_ensure(engine, last));
    }
}

static Binding *binding_under(const Engine *engine, const Object *overlay)
{
    Target target = object_target(overlay, overlay->cluster);
    const Entry *entry = lookup_entry(engine, NULL, &target, NULL);
    return entry ? entry->binding : NULL;
}

void load_release_overlaid(Engine *engine)
{
    FOR_EACH_BINDING (binding, engine) {
        if (!binding->spec.awaits_manifest)
            continue;
        binding->spec.awaits_manifest = false;
        adoption_start_pods(engine, binding);
        binding_enqueue(engine, binding, 0);
    }
}

bool engine_load(Engine *engine, const Input *input)
{
    engine->scenario_object = input->scenario;
    engine->scenario = input->scenario->spec;
    engine->seed = engine->scenario->seed;
    set_dates(engine, input->objects);
    g_autoptr(GPtrArray) objects = g_ptr_array_sized_new((guint)input->objects.count);
    size_t overlaid = 0;
    FOR_EACH (object, input->objects) {
        if (overlaid < input->overlays.count && *object == input->overlays.at[overlaid].manifest)
            overlaid++;
        else
            g_ptr_array_add(objects, (void *)*object);
    }
    if (!validate_input(engine, objects, input->overlays))
        return false;

    engine->loading = engine->unsettled = true;
    make_members(engine, objects);
    lint_input(engine, objects_in(objects));
    FOR_EACH_IN (const Object, object, objects)
        objects_stage(engine, object);
    objects_install(engine);
    lint_autoscalers(engine);
    lint_components(engine);
    refresh(engine);
    budgets_heed_statuses(engine);
    engine->loading = false;
    FOR_EACH (overlay, engine->intake.overlays) {
        Binding *binding =
            kind_is_workload((*overlay)->kind) ? binding_under(engine, *overlay) : NULL;
        if (binding)
            binding->spec.awaits_manifest = true;
    }
    FOR_EACH_BINDING (binding, engine)
        if (!binding->spec.awaits_manifest)
            adoption_start_pods(engine, binding);
    return problems_error_count(engine->decoder->problems) == 0;
}
