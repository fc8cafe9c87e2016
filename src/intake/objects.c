#include "intake/objects.h"

#include "intake/adoption.h"
#include "intake/changes.h"
#include "intake/clusters.h"
#include "intake/intake.h"
#include "intake/pod_groups.h"
#include "intake/policies.h"
#include "intake/refresh.h"
#include "manifest/decoder.h"
#include "member/members.h"
#include "member/nodes.h"
#include "state/arrivals.h"
#include "state/lookup.h"
#include "state/unsaved.h"

#include <string.h>

/* What arrives together takes effect in this order, so that each finds what it needs. */
typedef enum {
    WAVE_MEMBERS,
    WAVE_SETTINGS,
    WAVE_NODES,
    WAVE_FLEET_WORKLOADS,
    WAVE_RESOURCE_BINDINGS,
    WAVE_MEMBER_WORKLOADS,
    WAVE_OWNED_WORKLOADS,
    WAVE_OWNED_PODS,
    WAVE_COUNT
} Wave;

typedef struct {
    Engine *engine;
    GPtrArray *waves[WAVE_COUNT]; /* Entry */
    GPtrArray *given;             /* Binding: it came with pods, or an earlier decision */
} Arrivals;

static Wave wave_of(const Object *object)
{
    if (is_part_of_workload(object))
        return object->kind == KIND_POD ? WAVE_OWNED_PODS : WAVE_OWNED_WORKLOADS;
    if (object->kind != KIND_POD && is_owned_by_pod(object))
        return WAVE_OWNED_PODS;
    if (kind_is_workload(object->kind))
        return object->cluster ? WAVE_MEMBER_WORKLOADS : WAVE_FLEET_WORKLOADS;
    if (object->kind == KIND_RESOURCE_BINDING)
        return WAVE_RESOURCE_BINDINGS;
    if (object->kind == KIND_NODE)
        return WAVE_NODES;
    return object->kind == KIND_CLUSTER ? WAVE_MEMBERS : WAVE_SETTINGS;
}

Entry *objects_new_entry(Engine *engine, const Object *object)
{
    uint64_t serial = ++engine->serial;
    Entry entry = {.stored = {.object = object, .serial = serial, .created = engine->now},
                   .timer = {.time = NEVER, .order = serial}};
    return catalog_new_entry(&engine->catalog, &entry);
}

static void free_entry(Engine *engine, Entry *entry)
{
    unsaved_entry_freed(engine, entry);
    catalog_free_entry(&engine->catalog, entry);
}

static void count_numbered_pod(Engine *engine, const Object *object, int change)
{
    size_t length;
    uint32_t ordinal;
    if (object->kind != KIND_POD || !split_pod_name(object->name, &length, &ordinal))
        return;
    void *owner = (void *)pool_sym_sized(engine->pool, object->name, length);
    int count = GPOINTER_TO_INT(g_hash_table_lookup(engine->intake.numbered_pods, owner)) + change;
    if (count > 0)
        g_hash_table_insert(engine->intake.numbered_pods, owner, GINT_TO_POINTER(count));
    else
        g_hash_table_remove(engine->intake.numbered_pods, owner);
}

void objects_enter(Engine *engine, Entry *entry)
{
    if (!entry->position)
        entry->position = ++engine->intake.entered;
    catalog_add(&engine->catalog, entry);
    count_numbered_pod(engine, entry->stored.object, 1);
    if (entry->installed) /* it is being restored */
        changes_note(engine, entry, NULL, entry->installed);
}

/* Pods, nodes, members and bindings have events of their own, but a pod group's Pod may be long
 * without a pod. */
static bool is_announced(const Entry *entry)
{
    Kind kind = entry->stored.object->kind;
    if (kind == KIND_POD)
        return entry->stored.revision > 0 || (entry->binding && entry->binding->spec.roster);
    return kind != KIND_NODE && kind != KIND_CLUSTER && kind != KIND_RESOURCE_BINDING;
}

static void announce(Engine *engine, Entry *entry, EventType type)
{
    const Object *object = entry->stored.object;
    if (!is_announced(entry))
        return;
    entry->stored.revision = engine->seq + 1;
    emit(engine, (Event){.type = type,
                         .object = object,
                         .created = !entry->installed,
                         .deleted = type == EVENT_OBJECT_DELETED});
}

void objects_announce_status(Engine *engine, Entry *entry)
{
    announce(engine, entry, EVENT_OBJECT_CHANGED);
    unsaved_entry(engine, entry);
}

void objects_remove(Engine *engine, Entry *entry)
{
    const Object *object = entry->stored.object;
    if (entry->installed) {
        announce(engine, entry, EVENT_OBJECT_DELETED);
        changes_note(engine, entry, entry->installed, NULL);
        engine->handlers->object_changed(engine, entry, entry->installed, NULL);
    }
    timer_set(engine, TIMERS_OF_DEPARTURES, &entry->timer, NEVER);
    count_numbered_pod(engine, object, -1);
    catalog_remove(&engine->catalog, entry);
    free_entry(engine, entry);
}

void objects_stage(Engine *engine, const Object *object)
{
    if (object->annotations->copies >= 0) {
        for (size_t i = 0; i < object_child_count(object); i++)
            objects_stage(engine, object_child(engine->pool, object, i));
    } else if (object->annotations->arrive_at < object->annotations->delete_at) {
        Entry *entry = objects_new_entry(engine, object);
        arrivals_add(engine, entry);
        unsaved_entry(engine, entry);
    }
}

void objects_unstage(Engine *engine, const Target *target)
{
    g_autoptr(GPtrArray) entries = arrivals_named(engine, target);
    FOR_EACH_IN (Entry, entry, entries) {
        if (lookup_member_name(engine, entry->stored.object) != target->cluster)
            continue;
        arrivals_remove(engine, entry);
        free_entry(engine, entry);
    }
}

static void enlist(Arrivals *arrivals, Entry *entry)
{
    GPtrArray **wave = &arrivals->waves[wave_of(entry->stored.object)];
    if (!*wave)
        *wave = g_ptr_array_new();
    g_ptr_array_add(*wave, entry);
}

static bool find_member(Engine *engine, Entry *entry)
{
    const Object *object = entry->stored.object;
    entry->cluster = lookup_member_name(engine, object);
    if (entry->cluster) {
        Member *member = members_ensure(engine, entry->cluster);
        if (!engine->fleet.is_declared)
            member_join(engine, member);
    } else if (object->kind == KIND_NODE) {
        warn(engine, "node of no member", object,
             "skipped: it names no member, and the fleet does not have just one");
        return false;
    }
    return true;
}

static void warn_of_repeat(Engine *engine, const Object *object, const Object *earlier)
{
    g_autofree char *cause = g_strconcat("repeated ", object->kind_name, NULL);
    g_autofree char *where =
        earlier->place.file
            ? g_strdup_printf(", also at %s:%u", earlier->place.file, earlier->place.line)
            : g_strdup("");
    bool replaces_stored_owner = earlier->uid && kind_is_workload(object->kind) &&
                                 object->kind != KIND_POD && earlier->spec != object->spec;
    if (replaces_stored_owner)
        warn(engine, "new version of a stored owner", object,
             "given twice%s; the last one holds, but the dump's pods stay as they are: to roll it "
             "out, remove its uid",
             where);
    else
        warn(engine, cause, object, "given twice%s; the last one holds", where);
}

/* Two rows of a trace, say, of one name: the later would never run. Other kinds just change. */
static bool arrives_as_twin(const Engine *engine, const Object *object, const Object *earlier)
{
    return (object->kind == KIND_POD || object->kind == KIND_JOB) && engine->now > 0 &&
           object->annotations->arrive_at == engine->now &&
           earlier->annotations->arrive_at < engine->now;
}

/* An input's later namesake meets no API server that could have refused it. */
static bool may_replace(Engine *engine, const Entry *known, const Object *object)
{
    const char *refusal =
        known->installed ? object_update_refusal(engine->pool, known->installed, object) : NULL;
    if (refusal)
        warn(engine, refusal, object, "skipped, as it may not replace its namesake: %s", refusal);
    else if (known->listed || arrives_as_twin(engine, object, known->stored.object))
        warn_of_repeat(engine, object, known->stored.object);
    return !refusal;
}

/* The entry to give effect to, which may be an older one of that name; or NULL. */
static Entry *enter(Engine *engine, Entry *entry)
{
    const Object *object = entry->stored.object;
    if (!find_member(engine, entry)) {
        free_entry(engine, entry);
        return NULL;
    }
    Target target = object_target(object, entry->cluster);
    Entry *known = catalog_find(&engine->catalog, &target);
    if (!known && object->annotations->delete_at > engine->now) {
        entry->stored.created = engine->now;
        objects_enter(engine, entry);
        return entry;
    }
    free_entry(engine, entry);
    if (!known || (object->kind != KIND_POD && !may_replace(engine, known, object)))
        return NULL;
    if (object->kind == KIND_POD &&
        (known->listed || arrives_as_twin(engine, object, known->stored.object)))
        warn_of_repeat(engine, object, known->stored.object);
    known->stored.object = object;
    return known->listed ? NULL : known;
}

static Entry *find_child(const Engine *engine, const Object *child)
{
    Target target = object_target(child, lookup_member_name(engine, child));
    return lookup_entry(engine, NULL, &target, NULL);
}

/* One deletion may take others with it, so each is looked up when its turn comes. Nodes go last,
 * and all at once. */
static void delete_targets(Engine *engine, const GArray *targets)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    const Target *all = (const Target *)targets->data;
    for (guint i = 0; i < targets->len; i++) {
        Entry *entry = all[i].kind != KIND_NODE ? catalog_find(&engine->catalog, &all[i]) : NULL;
        if (entry)
            objects_delete(engine, entry);
    }
    for (guint i = 0; i < targets->len; i++) {
        Entry *entry = all[i].kind == KIND_NODE ? catalog_find(&engine->catalog, &all[i]) : NULL;
        if (entry && g_hash_table_add(seen, entry))
            g_ptr_array_add(nodes, entry);
    }
    nodes_delete(engine, (Entry *const *)nodes->pdata, nodes->len);
    FOR_EACH_IN (Entry, entry, nodes)
        objects_remove(engine, entry);
}

static void add_target(GArray *targets, const Entry *entry)
{
    Target target = object_target(entry->stored.object, entry->cluster);
    g_array_append_val(targets, target);
}

/* Those that the parent made, but for the names to keep. */
static void delete_children(Engine *engine, const Object *parent, GHashTable *kept)
{
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(Target));
    for (size_t i = 0; i < object_child_count(parent); i++) {
        const Object *child = object_child(engine->pool, parent, i);
        Entry *entry =
            kept && g_hash_table_contains(kept, child->name) ? NULL : find_child(engine, child);
        if (entry)
            add_target(targets, entry);
    }
    delete_targets(engine, targets);
}

static bool are_alike(const Object *a, const Object *b)
{
    return a->name == b->name && a->spec == b->spec && a->labels.at == b->labels.at &&
           a->annotations == b->annotations;
}

/* A child that comes out as before keeps what has been done to it since. */
static void install_children(Arrivals *arrivals, Entry *parent)
{
    Engine *engine = arrivals->engine;
    const Object *object = parent->stored.object, *old = parent->installed;
    g_autoptr(GHashTable) wanted = old ? g_hash_table_new(NULL, NULL) : NULL;
    for (size_t i = 0; i < object_child_count(object); i++) {
        const Object *child = object_child(engine->pool, object, i);
        if (old)
            g_hash_table_add(wanted, (void *)child->name);
        if (!old || i >= object_child_count(old) || !find_child(engine, child) ||
            !are_alike(child, object_child(engine->pool, old, i)))
            enlist(arrivals, objects_new_entry(engine, child));
    }
    if (old)
        delete_children(engine, old, wanted);
}

static void install_member(Engine *engine, Entry *entry)
{
    Member *member = members_ensure(engine, entry->stored.object->name);
    engine->fleet.is_declared |= member->cluster->gone;
    overrides_expect_cluster(engine, member->cluster, entry->stored.object);
    member_changed(engine, member, entry->stored.object);
    entry->stored.revision = member->cluster->revision;
}

/* False if the object is skipped. */
static bool install(Arrivals *arrivals, Entry *entry)
{
    Engine *engine = arrivals->engine;
    const Object *object = entry->stored.object;
    entry->listed = false;
    if (object->kind != KIND_POD)
        announce(engine, entry, EVENT_OBJECT_CHANGED);
    if (kind_has_binding(object->kind)) {
        if (!intake(engine, entry, arrivals->given))
            return false;
        if (object->kind == KIND_POD)
            announce(engine, entry, EVENT_OBJECT_CHANGED);
    } else if (object->kind == KIND_NODE) {
        node_changed(engine, entry);
    } else if (object->kind == KIND_CLUSTER) {
        install_member(engine, entry);
    } else if (object_has_children(object)) {
        install_children(arrivals, entry);
    } else if (object->kind == KIND_DISRUPTION_BUDGET) {
        entry->heeds_status = false;
        entry->leeway = 0;
    } else if (entry->cluster && kind_is_policy(object->kind)) {
        warn(engine, "policy of a member", object,
             "it is given as %s's, but a policy holds in the whole fleet", entry->cluster);
    }
    changes_note(engine, entry, entry->installed, object);
    engine->handlers->object_changed(engine, entry, entry->installed, entry->stored.object);
    entry->installed = entry->stored.object;
    timer_set(engine, TIMERS_OF_DEPARTURES, &entry->timer, object->annotations->delete_at);
    unsaved_entry(engine, entry);
    return true;
}

static bool is_orphan(const Entry *entry)
{
    const Object *object = entry->installed;
    return object->owner && kind_is_workload(object->kind) &&
           entry->binding->spec.workload == object;
}

/* What is skipped stays until the end, since it may be the link between an owner and its pods. */
static void install_all(Arrivals *arrivals, const GPtrArray *entries)
{
    Engine *engine = arrivals->engine;
    g_autoptr(GPtrArray) skipped = g_ptr_array_new();
    g_autoptr(GPtrArray) orphans = g_ptr_array_new();
    FOR_EACH_IN (Entry, entry, entries) {
        if (entry && !install(arrivals, entry))
            g_ptr_array_add(skipped, entry);
        else if (entry && is_orphan(entry))
            g_ptr_array_add(orphans, entry);
    }
    FOR_EACH_IN (const Entry, entry, orphans)
        owners_warn_of_gap(engine, entry);
    FOR_EACH_IN (Entry, entry, skipped) {
        adoption_count_skipped(engine, entry);
        objects_remove(engine, entry);
    }
}

static void install_wave(Arrivals *arrivals, Wave number)
{
    Engine *engine = arrivals->engine;
    g_autoptr(GPtrArray) wave = g_steal_pointer(&arrivals->waves[number]);
    for (guint i = 0; i < wave->len; i++) {
        Entry *entry = wave->pdata[i] = enter(engine, wave->pdata[i]);
        if (entry)
            entry->listed = true;
    }
    if (number >= WAVE_FLEET_WORKLOADS) {
        refresh(engine);
        owners_put_first(engine, wave);
    }
    install_all(arrivals, wave);
}

void objects_install(Engine *engine)
{
    g_autoptr(GPtrArray) given = g_ptr_array_new();
    Arrivals arrivals = {.engine = engine, .given = given};
    Heap *timers = &engine->timers[TIMERS_OF_ARRIVALS];
    for (HeapKey *timer; (timer = heap_first(timers)) && timer->time <= engine->now;) {
        Entry *entry = HEAP_ITEM(timer, Entry, timer);
        arrivals_remove(engine, entry);
        enlist(&arrivals, entry);
    }
    for (Wave wave = 0; wave < WAVE_COUNT; wave++)
        if (arrivals.waves[wave])
            install_wave(&arrivals, wave);
    pod_groups_review(engine, given);
    FOR_EACH_IN (Binding, binding, given)
        adoption_conclude(engine, binding);
}

static void delete_where(Engine *engine, Sym ns, Sym cluster)
{
    pod_groups_delete_in(engine, ns, cluster);
    g_autoptr(GPtrArray) entries = catalog_contents(&engine->catalog, ns, cluster);
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(Target));
    FOR_EACH_IN (const Entry, entry, entries)
        add_target(targets, entry);
    delete_targets(engine, targets);
}

void objects_delete_in(Engine *engine, Sym cluster)
{
    delete_where(engine, NULL, cluster);
}

void objects_delete(Engine *engine, Entry *entry)
{
    const Object *object = entry->stored.object;
    timer_set(engine, TIMERS_OF_DEPARTURES, &entry->timer, NEVER);
    if (kind_has_binding(object->kind)) {
        intake_delete(engine, entry);
        return;
    }
    if (object->kind == KIND_NODE) {
        nodes_delete(engine, &entry, 1);
    } else if (object->kind == KIND_CLUSTER) {
        member_leave(engine, members_find(engine, object->name));
    } else if (object->kind == KIND_NAMESPACE) {
        delete_where(engine, object->name, entry->cluster);
    } else if (object_has_children(object)) {
        delete_children(engine, object, NULL);
    }
    objects_remove(engine, entry);
}

void objects_drop(Engine *engine, Entry *entry)
{
    /* Its next version, which is about to be installed, then counts as new. */
    if (entry->listed) {
        engine->handlers->object_changed(engine, entry, entry->installed, NULL);
        entry->installed = NULL;
        entry->binding = NULL;
    } else {
        objects_remove(engine, entry);
    }
}

void objects_forget(Engine *engine, const Object *pod)
{
    Entry *entry = catalog_entry_of(&engine->catalog, pod);
    if (entry && entry->binding && entry->binding->spec.roster)
        pod_group_lose_pod(engine, entry);
    else if (entry)
        objects_drop(engine, entry);
}
