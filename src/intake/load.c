#include "intake/load.h"

#include "intake/inference.h"
#include "intake/lint.h"
#include "intake/objects.h"
#include "intake/refresh.h"
#include "manifest/decoder.h"
#include "member/budgets.h"
#include "member/members.h"
#include "state/rounds.h"

/* Just after the latest timestamp, so that all of a dump's past lies before time 0. */
static Time epoch_of(ObjectList objects)
{
    Time latest = NO_TIME;
    FOR_EACH (object, objects) {
        latest = MAX(latest, (*object)->created);
        if (kind_is_workload((*object)->kind))
            latest = MAX(latest, ((const WorkloadSpec *)(*object)->spec)->started);
    }
    return latest == NO_TIME ? 0 : latest + SECOND;
}

static bool is_consulted(Kind kind)
{
    return kind == KIND_PRIORITY_CLASS || kind == KIND_RUNTIME_CLASS || kind == KIND_LIMIT_RANGE ||
           kind == KIND_WORKLOAD_PRIORITY_CLASS;
}

static void put_with_copies(Draft *draft, const Object *object)
{
    if (object->annotations->copies < 0)
        draft_put(draft, object);
    for (int32_t i = 0; i < object->annotations->copies; i++)
        draft_put(draft, object_child(draft->engine->pool, object, (size_t)i));
}

/* Leaves out the objects that are refused. */
static void validate_all(Draft *draft, GPtrArray *objects,
                         const char *(*validate)(Draft *, const Object *))
{
    guint kept = 0;
    for (guint i = 0; i < objects->len; i++) {
        const Object *object = objects->pdata[i];
        const char *fault = validate(draft, object);
        if (fault)
            problems_invalid(draft->engine->decoder->problems, object->place, OBJECT_FORMAT ": %s",
                             OBJECT_ARGS(object), fault);
        else
            objects->pdata[kept++] = (void *)object;
    }
    g_ptr_array_set_size(objects, (gint)kept);
}

static bool validate_input(Engine *engine, GPtrArray *objects)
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
        if (is_consulted(object->kind))
            put_with_copies(&draft, object);
    infer_classes(&draft, objects);
    validate_all(&draft, objects, validate_object);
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

bool engine_load(Engine *engine, const Input *input)
{
    engine->scenario_object = input->scenario;
    engine->scenario = input->scenario->spec;
    engine->seed = engine->scenario->seed;
    engine->epoch = epoch_of(input->objects);
    g_autoptr(GPtrArray) objects = g_ptr_array_sized_new((guint)input->objects.count);
    FOR_EACH (object, input->objects)
        g_ptr_array_add(objects, (void *)*object);
    if (!validate_input(engine, objects))
        return false;

    engine->loading = engine->unsettled = true;
    make_members(engine, objects);
    lint_input(engine, objects_in(objects));
    FOR_EACH_IN (const Object, object, objects)
        objects_stage(engine, object);
    objects_install(engine);
    refresh(engine);
    budgets_heed_statuses(engine);
    engine->loading = false;
    return problems_error_count(engine->decoder->problems) == 0;
}
