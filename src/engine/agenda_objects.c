/* agenda_objects.c - checking the commands that are aimed at objects. */
#include "engine/agenda.h"

#include "document/patch.h"
#include "document/reader.h"
#include "engine/admission.h"
#include "engine/lookup.h"
#include "engine/objects.h"
#include "manifest/fields/fields.h"

#include <string.h>

static bool refuse_object(GError **error, const Object *object, const char *fault)
{
    return refuse(error, ERROR_INVALID, OBJECT_FORMAT ": %s", OBJECT_ARGS(object), fault);
}

static void add_item(Agenda *agenda, CommandType type, Target target, const Object *object)
{
    Command item = {.type = type, .target = target};
    if (object)
        item.objects =
            (ObjectList){arena_copy(agenda_arena(agenda), &object, sizeof(ObjectRef)), 1};
    g_array_append_val(agenda->items, item);
}

static Entry *find(const Agenda *agenda, const Target *target, GError **error)
{
    Entry *entry = lookup_entry(agenda->draft.engine, agenda_changes(agenda), target, error);
    if (!entry && error && target->kind == KIND_OTHER && g_ascii_islower(*target->kind_name)) {
        g_autofree char *message = (*error)->message;
        (*error)->message = g_strconcat(
            message, "; a kind that is not simulated is spelt as in its manifest", NULL);
    }
    return entry;
}

static Pod *find_pod(const Agenda *agenda, const Target *target, GError **error)
{
    g_autofree char *name = g_strconcat(target->ns, "/", target->name, NULL);
    return engine_find_pod(agenda->draft.engine, name, target->cluster, error);
}

typedef struct {
    Value *source;
    const Object *object;
} Decoding;

static void run_decoder(Decoder *decoder, void *context)
{
    Decoding *decoding = context;
    decoding->object = decode_object(decoder, decoding->source);
}

/* The source is berth's own text, so no place in it would mean anything to a user. */
static const Object *decode(Engine *engine, Value *source, Sym cluster, GError **error)
{
    Decoder *decoder = engine->decoder, outer = *decoder;
    decoder->file = NULL;
    decoder->cluster = cluster;
    decoder->keeps_everything = true;
    Decoding decoding = {.source = source};
    const char *errors = fields_try(decoder, run_decoder, &decoding);
    decoder->file = outer.file;
    decoder->cluster = outer.cluster;
    decoder->keeps_everything = outer.keeps_everything;
    if (decoding.object)
        return decoding.object;
    g_autofree char *text = g_strchomp(g_strdup(errors ? errors : "the result is no object"));
    refuse(error, ERROR_INVALID, "%s", text);
    return NULL;
}

/* The object as its edited source has it, still at its place in the input; or NULL. */
static const Object *decode_edited(Engine *engine, const Object *object, Value *source, Sym cluster)
{
    const Object *decoded = decode(engine, source, cluster, NULL);
    return decoded ? object_at_place(engine->pool, decoded, object->place) : NULL;
}

/* The pod as a client sees it, with its node and its present gates. */
static const Object *present_version(Agenda *agenda, const Pod *pod)
{
    Engine *engine = agenda->draft.engine;
    return decode(engine, engine_pod_source(engine, pod, agenda_arena(agenda)),
                  pod->share->cluster->name, NULL);
}

static const char *gates_refusal(Pool *pool, const Object *old, const Object *next)
{
    if (!kind_is_workload(old->kind))
        return NULL;
    FOR_EACH (gate, ((const Workload *)next->spec)->template->gates)
        if (!syms_contain(((const Workload *)old->spec)->template->gates, *gate))
            return pool_sym_printf(pool,
                                   "spec.template.spec.schedulingGates: Forbidden: only deletion "
                                   "is allowed, but found new scheduling gate '%s'",
                                   *gate);
    return NULL;
}

/* What has started cannot be moved out of the quota that it is charged to, as by Kueue's webhook.
 * A Job's own source does not tell that it has started, which fixes its template. */
static const char *started_refusal(const Agenda *agenda, const Entry *known, const Object *next)
{
    Target target = target_of(next, known->cluster);
    const Entry *entry = catalog_find(&agenda->draft.engine->catalog, &target);
    const Binding *binding = entry && kind_is_workload(next->kind) ? entry->binding : NULL;
    if (!binding || binding->workload != entry->installed || agenda_has_deleted(agenda, binding))
        return NULL;
    bool has_started = agenda_has_started(agenda, binding);
    if (has_started && admission_queue_of(binding) != labels_get(next->labels, SYM_QUEUE_NAME))
        return "metadata.labels.kueue.x-k8s.io/queue-name: field is immutable once the workload "
               "has started";
    if (next->kind == KIND_JOB && (has_started || binding->first_started_at != NO_TIME) &&
        ((const Workload *)next->spec)->template != binding_workload(binding)->template)
        return "spec.template: Invalid value: field is immutable";
    return NULL;
}

static const char *update_refusal(Agenda *agenda, const Entry *known, const Object *next)
{
    Pool *pool = agenda->draft.engine->pool;
    const char *refusal = started_refusal(agenda, known, next);
    if (refusal)
        return refusal;
    refusal = object_update_refusal(pool, known->stored.object, next);
    const Pod *pod = refusal && next->kind == KIND_POD ? lookup_pod_of(known) : NULL;
    const Object *present = pod ? present_version(agenda, pod) : NULL;
    if (present)
        return object_update_refusal(pool, present, next) ? refusal : NULL;
    return refusal ? refusal : gates_refusal(pool, known->stored.object, next);
}

static bool check_suspension(Agenda *agenda, const Entry *known, const Object *record,
                             GError **error)
{
    const ResourceBinding *was = known ? known->stored.object->spec : NULL;
    if (!((const ResourceBinding *)record->spec)->suspended || (was && was->suspended))
        return true;
    Engine *engine = agenda->draft.engine;
    Command suspend = {.type = COMMAND_SUSPEND,
                       .binding = lookup_binding_name(engine->pool, record)};
    return !lookup_binding(engine, suspend.binding, NULL) ||
           agenda_add_on_binding(agenda, &suspend, error);
}

/* Whoever lets a Job go clears its `suspend`, unless that is its Kueue queue's to clear. The Job is
 * not vetted again: a class that has gone since must not keep it held. */
void agenda_follow_release(Agenda *agenda, const Object *workload)
{
    Target target = target_of(workload, workload->cluster);
    const Entry *known = workload->kind == KIND_JOB ? find(agenda, &target, NULL) : NULL;
    const Object *job = known ? known->stored.object : NULL;
    if (!job || !((const Workload *)job->spec)->suspend || labels_get(job->labels, SYM_QUEUE_NAME))
        return;
    Engine *engine = agenda->draft.engine;
    Arena *arena = agenda_arena(agenda);
    Value *source = object_source(arena, job);
    value_set(value_get(source, "spec"), "suspend", value_new_bool(arena, false));
    const Object *resumed = decode_edited(engine, job, source, known->cluster);
    if (!resumed)
        return;
    draft_put(&agenda->draft, resumed);
    add_item(agenda, COMMAND_APPLY, (Target){0}, resumed);
}

/* A ResourceBinding releases its binding when it comes without a suspension, or loses it. */
static void follow_record(Agenda *agenda, const Object *record)
{
    Engine *engine = agenda->draft.engine;
    const Binding *binding =
        lookup_binding(engine, lookup_binding_name(engine->pool, record), NULL);
    if (binding && binding->suspended && binding->workload &&
        !agenda_has_deleted(agenda, binding) && record->notes->arrive_at <= engine->now &&
        !((const ResourceBinding *)record->spec)->suspended &&
        (!binding->record || binding_record(binding)->suspended))
        agenda_follow_release(agenda, binding->workload);
}

/* With one member, to belong to it and to belong to none are the same. */
static const Entry *find_earlier_version(const Agenda *agenda, const Object *object)
{
    const Engine *engine = agenda->draft.engine;
    Target target = target_of(object, objects_member_name(engine, object));
    const Entry *known = find(agenda, &target, NULL);
    return known && (known->cluster == target.cluster || engine->clusters->len == 1) ? known : NULL;
}

static const Pod *find_generated_pod(const Agenda *agenda, const Object *object)
{
    const Engine *engine = agenda->draft.engine;
    Target target = target_of(object, object->cluster);
    size_t owner_length;
    uint32_t ordinal;
    if (object->kind != KIND_POD || !split_pod_name(object->name, &owner_length, &ordinal) ||
        (!object->cluster && engine->clusters->len != 1))
        return NULL;
    const Pod *pod = find_pod(agenda, &target, NULL);
    return pod && !pod->object ? pod : NULL;
}

static bool update_generated_pod(Agenda *agenda, const Pod *pod, const Object *object,
                                 GError **error)
{
    Engine *engine = agenda->draft.engine;
    const Object *present = present_version(agenda, pod);
    const char *refusal = present ? object_update_refusal(engine->pool, present, object)
                                  : "its owner's pod of that name cannot be changed";
    if (refusal)
        return refuse_object(error, object, refusal);
    object = object_in_cluster(engine->pool, object, pod->share->cluster->name);
    draft_put(&agenda->draft, object);
    add_item(agenda, COMMAND_PATCH, target_of(object, object->cluster), object);
    return true;
}

static void put_with_children(Agenda *agenda, const Object *object)
{
    if (object->notes->arrive_at > agenda->draft.engine->now) {
        if (agenda->is_batch)
            draft_put(&agenda->arrivals, object);
        return;
    }
    draft_put(&agenda->draft, object);
    for (size_t i = 0; agenda->is_batch && i < object_child_count(object); i++)
        draft_put(&agenda->draft, object_child(agenda->draft.engine->pool, object, i));
}

static bool accept_one(Agenda *agenda, const Object *object, GPtrArray *accepted, GError **error)
{
    Pool *pool = agenda->draft.engine->pool;
    const Entry *known = find_earlier_version(agenda, object);
    const Pod *pod = known ? NULL : find_generated_pod(agenda, object);
    if (pod)
        return update_generated_pod(agenda, pod, object, error);
    const char *refusal = known ? update_refusal(agenda, known, object) : NULL;
    if (refusal)
        return refuse_object(error, object, refusal);
    if (object->kind == KIND_RESOURCE_BINDING && !check_suspension(agenda, known, object, error))
        return false;
    if (known && known->cluster != object->cluster && object->kind != KIND_CLUSTER)
        object = object_in_cluster(pool, object, known->cluster);
    put_with_children(agenda, object);
    if (!known || object->kind != KIND_POD)
        g_ptr_array_add(accepted, (void *)object);
    else
        add_item(agenda, COMMAND_APPLY, (Target){0}, object);
    return true;
}

/* When the first of these copies came, going by any that is there; or else now. */
static Time start_of_copies(Agenda *agenda, const Object *copied)
{
    Engine *engine = agenda->draft.engine;
    for (int32_t i = 0; i < copied->notes->copies; i++) {
        const Entry *known =
            find_earlier_version(agenda, object_child(engine->pool, copied, (size_t)i));
        if (known)
            return known->stored.object->notes->arrive_at - i * copied->notes->arrive_every;
    }
    return engine->now;
}

/* Copies keep their gaps, however late they are applied. */
static const Object *with_late_start(Agenda *agenda, const Object *copied)
{
    Engine *engine = agenda->draft.engine;
    const Notes *notes = copied->notes;
    Time start = notes->arrive_every > 0 ? start_of_copies(agenda, copied) : 0;
    if (start <= notes->arrive_at)
        return copied;
    Arena *arena = agenda_arena(agenda);
    Value *source = object_source(arena, copied);
    value_set(value_at(source, "metadata.annotations"), "berth.sim/arrive-at",
              value_new_string(arena, duration_text(start).text));
    const Object *later = decode_edited(engine, copied, source, copied->cluster);
    return later ? later : copied;
}

static bool add_apply(Agenda *agenda, ObjectList objects, GError **error)
{
    Draft *draft = &agenda->draft;
    const char *fault;
    FOR_EACH (object, objects)
        if ((fault = vet_size(draft, *object)))
            return refuse_object(error, *object, fault);
    draft_name_members(draft, objects);

    /* Those that are admitted anew; a pod is admitted only once. */
    g_autoptr(GPtrArray) accepted = g_ptr_array_new();
    FOR_EACH (object, objects) {
        int32_t copies = (*object)->notes->copies;
        if (copies < 0 && !accept_one(agenda, *object, accepted, error))
            return false;
        const Object *copied = copies > 0 ? with_late_start(agenda, *object) : NULL;
        for (int32_t i = 0; i < copies; i++)
            if (!accept_one(agenda, object_child(draft->engine->pool, copied, (size_t)i), accepted,
                            error))
                return false;
    }
    FOR_EACH_IN (const Object, object, accepted)
        if ((fault = vet_object(draft, object)))
            return refuse_object(error, object, fault);
    Command item = {.type = COMMAND_APPLY,
                    .objects = {arena_copy(agenda_arena(agenda), accepted->pdata,
                                           accepted->len * sizeof(ObjectRef)),
                                accepted->len}};
    g_array_append_val(agenda->items, item);
    FOR_EACH_IN (const Object, object, accepted)
        if (object->kind == KIND_RESOURCE_BINDING)
            follow_record(agenda, object);
    return true;
}

static bool has_member(const Agenda *agenda, const Target *target)
{
    return target->kind == KIND_CLUSTER && engine_find_cluster(agenda->draft.engine, target->name);
}

static Value *blank_cluster(Arena *arena, Sym name)
{
    Value *source = read_json(arena, "{\"apiVersion\": \"cluster.karmada.io/v1alpha1\", "
                                     "\"kind\": \"Cluster\", \"spec\": {}}");
    value_add(value_ensure_map(arena, source, "metadata"), "name", value_new_string(arena, name));
    return source;
}

static Value *blank_config_map(Arena *arena, const Target *target)
{
    Value *source = read_json(arena, "{\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\"}");
    Value *metadata = value_ensure_map(arena, source, "metadata");
    value_add(metadata, "name", value_new_string(arena, target->name));
    value_add(metadata, "namespace", value_new_string(arena, target->ns));
    return source;
}

static bool apply_patched(Agenda *agenda, const Command *patch, Value *source, const Object *old,
                          Sym cluster, GError **error)
{
    Engine *engine = agenda->draft.engine;
    Arena *arena = agenda_arena(agenda);
    source = patch_merge(arena, source, patch->fields);
    if (old)
        object_follow_change(arena, old, source);
    engine->decoder->origin = patch->place;
    const Object *decoded = decode(engine, source, cluster, error);
    engine->decoder->origin = (Place){0};
    if (!decoded)
        return false;
    const Target *target = &patch->target;
    if (decoded->kind != target->kind || decoded->name != target->name ||
        decoded->ns != target->ns || decoded->notes->copies >= 0 ||
        (decoded->cluster != cluster && target->kind != KIND_CLUSTER))
        return refuse_object(error, decoded,
                             "a patch cannot change an object's kind, name, member or copies");
    ObjectRef only = object_at_place(engine->pool, decoded, patch->place);
    return add_apply(agenda, (ObjectList){&only, 1}, error);
}

/* The suspension of any binding can be patched, with or without a ResourceBinding to hold it. */
static bool patch_suspension(Agenda *agenda, const Command *patch, bool *is_all, GError **error)
{
    const Value *suspension = value_at(patch->fields, "spec.suspension");
    const Value *scheduling =
        value_is(suspension, VALUE_NULL) ? suspension : value_get(suspension, "scheduling");
    if (!value_is(scheduling, VALUE_BOOL) && !value_is(scheduling, VALUE_NULL))
        return true;
    *is_all = patch->fields->length == 1 && suspension->parent->length == 1 &&
              (scheduling == suspension || suspension->length == 1);
    bool suspends = g_strcmp0(value_text(scheduling), "true") == 0;
    Command command = {.type = suspends ? COMMAND_SUSPEND : COMMAND_RELEASE,
                       .target.cluster = patch->target.cluster,
                       .binding = pool_sym_printf(agenda->draft.engine->pool, "%s/%s",
                                                  patch->target.ns, patch->target.name)};
    return agenda_add_on_binding(agenda, &command, error);
}

static bool refuse_for_workload(const Agenda *agenda, const Target *target, GError **error)
{
    g_autofree char *name = g_strconcat(target->ns, "/", target->name, NULL);
    return engine_find_binding(agenda->draft.engine, name, target->cluster, error) &&
           refuse(error, ERROR_CONFLICT,
                  "binding %s follows its workload and policy: change or delete those", name);
}

static bool add_patch(Agenda *agenda, const Command *patch, GError **error)
{
    const Target *target = &patch->target;
    Arena *arena = agenda_arena(agenda);
    bool is_done = false;
    if (target->kind == KIND_RESOURCE_BINDING && !patch_suspension(agenda, patch, &is_done, error))
        return false;
    const Entry *known = find(agenda, target, NULL);
    if (known)
        return apply_patched(agenda, patch, object_source(arena, known->stored.object),
                             known->stored.object, known->cluster, error);
    if (target->kind == KIND_RESOURCE_BINDING)
        return is_done || refuse_for_workload(agenda, target, error);
    /* What was skipped bears on nothing, but a patch may give a ConfigMap scheduler settings. */
    if (decoder_has_skipped(agenda->draft.engine->decoder, target))
        return target->kind != KIND_CONFIG_MAP ||
               apply_patched(agenda, patch, blank_config_map(arena, target), NULL, target->cluster,
                             error);
    if (has_member(agenda, target))
        return apply_patched(agenda, patch, blank_cluster(arena, target->name), NULL, NULL, error);
    const Pod *pod = target->kind == KIND_POD ? find_pod(agenda, target, NULL) : NULL;
    if (!pod || pod->object)
        return target->kind == KIND_POD && !pod ? find_pod(agenda, target, error) != NULL
                                                : find(agenda, target, error) != NULL;
    return apply_patched(agenda, patch, engine_pod_source(agenda->draft.engine, pod, arena), NULL,
                         pod->share->cluster->name, error);
}

static bool add_drain(Agenda *agenda, const Command *drain, GError **error)
{
    Command cordon = *drain;
    cordon.fields = read_json(agenda_arena(agenda), "{\"spec\": {\"unschedulable\": true}}");
    return add_patch(agenda, &cordon, error);
}

/* One that was not ready when it was loaded says so in its own taints and conditions. */
static bool add_recovery(Agenda *agenda, const Command *recover, GError **error)
{
    const Entry *known = find(agenda, &recover->target, NULL);
    Arena *arena = agenda_arena(agenda);
    Value *source = known ? object_source(arena, known->stored.object) : NULL;
    if (!source || !source_end_outage(arena, source))
        return true;
    Command patch = *recover;
    patch.fields = value_new(arena, VALUE_MAP);
    return apply_patched(agenda, &patch, source, known->stored.object, known->cluster, error);
}

/* For delete, fail, recover and drain. */
static bool add_aimed(Agenda *agenda, const Command *command, GError **error)
{
    Target target = command->target;
    const Entry *known = find(agenda, &target, NULL);
    if (known) {
        target.cluster = known->cluster;
    } else if (target.kind == KIND_POD) {
        const Pod *pod = find_pod(agenda, &target, error);
        if (!pod)
            return false;
        target.cluster = pod->share->cluster->name;
    } else if (target.kind == KIND_RESOURCE_BINDING) {
        return refuse_for_workload(agenda, &target, error);
    } else if (!has_member(agenda, &target)) {
        return decoder_has_skipped(agenda->draft.engine->decoder, &target) ||
               find(agenda, &target, error);
    }
    if (command->type == COMMAND_DELETE)
        agenda_note_deletion(agenda, &target, known);
    add_item(agenda, command->type, target, NULL);
    return true;
}

/* What is there goes first: a later version of it still arrives, unless it is deleted too. */
static bool add_deletion(Agenda *agenda, const Command *command, GError **error)
{
    g_autoptr(GError) absence = NULL;
    if (add_aimed(agenda, command, &absence))
        return true;
    Engine *engine = agenda->draft.engine;
    Target target = command->target;
    g_autoptr(GError) doubt = NULL;
    const Entry *entry =
        absence->code == ERROR_NOT_FOUND
            ? lookup_arrival(engine, draft_changes(&agenda->arrivals), &target, &doubt)
            : NULL;
    if (!entry) {
        bool is_ambiguous = doubt && doubt->code == ERROR_CONFLICT;
        g_propagate_error(error,
                          is_ambiguous ? g_steal_pointer(&doubt) : g_steal_pointer(&absence));
        return false;
    }
    const Object *object = entry->stored.object;
    target.cluster = objects_member_name(engine, object);
    draft_remove(&agenda->arrivals, object, target.cluster);
    add_item(agenda, COMMAND_DELETE, target, object);
    return true;
}

bool agenda_add_on_objects(Agenda *agenda, const Command *command, GError **error)
{
    if (command->type == COMMAND_APPLY)
        return add_apply(agenda, command->objects, error);
    if (command->type == COMMAND_PATCH)
        return add_patch(agenda, command, error);
    if (command->type == COMMAND_DELETE)
        return add_deletion(agenda, command, error);
    return (command->type != COMMAND_DRAIN || add_drain(agenda, command, error)) &&
           (command->type != COMMAND_RECOVER || add_recovery(agenda, command, error)) &&
           add_aimed(agenda, command, error);
}
