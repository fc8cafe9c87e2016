#include "intake/owners.h"

#include "manifest/fields/kind.h"
#include "state/lookup.h"
#include "state/state.h"

#include <string.h>

/* KIND_OTHER unless it may be a workload. */
static Kind kind_of_owner(const Object *object)
{
    Kind kind = object->owner ? owner_kind(object->owner) : KIND_OTHER;
    return kind_is_workload(object->kind) && kind_is_workload(kind) ? kind : KIND_OTHER;
}

static bool makes(Kind owner, Kind kind)
{
    if (kind == KIND_POD)
        return kind_is_workload(owner) && owner != KIND_POD && owner != KIND_WORKLOAD;
    return kind == KIND_REPLICA_SET && owner == KIND_DEPLOYMENT;
}

bool is_part_of_workload(const Object *object)
{
    return makes(kind_of_owner(object), object->kind);
}

bool is_owned_by_pod(const Object *object)
{
    return kind_of_owner(object) == KIND_POD;
}

bool is_owned_by(const Object *object, const Object *owner)
{
    if (!object->owner || object->owner->name != owner->name)
        return false;
    Target target = owner_target(object, kind_of_owner(object), NULL);
    return target_names(&target, owner);
}

static Entry *find_owner(const Engine *engine, const Entry *entry, Kind kind)
{
    Target target = owner_target(entry->stored.object, kind, entry->cluster);
    Entry *owner = catalog_find(&engine->catalog, &target);
    target.cluster = NULL;
    owner = owner ? owner : lookup_entry(engine, NULL, &target, NULL);
    bool is_elsewhere =
        owner && owner->cluster && entry->cluster && owner->cluster != entry->cluster;
    return is_elsewhere ? NULL : owner;
}

/* An operator's pod sets stand for all that lies beneath its object. What any other pod owns, as a
 * step of a pipeline may own a Job, is a workload by itself. */
static bool stands_for_all(const Binding *binding)
{
    const Object *workload = binding->spec.workload;
    return workload && workload->kind == KIND_WORKLOAD && !binding->spec.roster;
}

static Binding *binding_of_owner(Engine *engine, const Entry *entry)
{
    const Object *object = entry->stored.object;
    Kind kind = kind_of_owner(object);
    if (kind == KIND_OTHER)
        return NULL;
    const Entry *owner = find_owner(engine, entry, kind);
    Binding *binding = owner ? owner->binding : NULL;
    return binding && (makes(kind, object->kind) || stands_for_all(binding)) ? binding : NULL;
}

Binding *owners_binding_for(Engine *engine, const Entry *entry)
{
    const Object *object = entry->stored.object;
    Binding *binding = binding_of_owner(engine, entry);
    if (binding || !entry->cluster || !engine->loading || !object->uid)
        return binding;
    binding = lookup_binding(engine, lookup_own_binding_name(engine, object), NULL);
    return binding && binding->spec.placement ? binding : NULL;
}

Entry *owners_find(const Engine *engine, const Entry *entry)
{
    Kind kind = kind_of_owner(entry->stored.object);
    return kind == KIND_OTHER ? NULL : find_owner(engine, entry, kind);
}

/* An entry is unlisted while it has its new place, which also ends a circle of owners. */
void owners_put_first(const Engine *engine, GPtrArray *entries)
{
    if (!engine->catalog.by_kind[KIND_WORKLOAD].first)
        return;
    g_autoptr(GPtrArray) unordered = g_ptr_array_copy(entries, NULL, NULL);
    g_autoptr(GPtrArray) chain = g_ptr_array_new();
    g_ptr_array_set_size(entries, 0);
    FOR_EACH_IN (Entry, entry, unordered) {
        for (Entry *link = entry; link && link->listed; link = owners_find(engine, link)) {
            link->listed = false;
            g_ptr_array_add(chain, link);
        }
        while (chain->len > 0)
            g_ptr_array_add(entries, g_ptr_array_steal_index(chain, chain->len - 1));
    }
    FOR_EACH_IN (Entry, entry, entries)
        entry->listed = true;
}

/* A Deployment and an operator name what they make after themselves. */
static const Object *likely_maker(const Engine *engine, const Entry *entry, size_t length)
{
    const Object *object = entry->stored.object;
    Sym name = pool_sym_sized(engine->pool, object->owner->name, length);
    bool is_last_dash = object->owner->name + length == strrchr(object->owner->name, '-');
    const Object *deployment =
        kind_of_owner(object) == KIND_REPLICA_SET && is_last_dash
            ? catalog_lookup(&engine->catalog, KIND_DEPLOYMENT, object->ns, name, entry->cluster)
            : NULL;
    for (const Binding *kin = g_hash_table_lookup(engine->bindings_by_workload_name, name);
         kin && !deployment; kin = kin->kin)
        if (kin != entry->binding && stands_for_all(kin) && kin->spec.workload->uid &&
            !binding_has_ended(kin) && binding_namespace(kin) == object->ns &&
            (!kin->spec.home || kin->spec.home->name == entry->cluster))
            return kin->spec.workload;
    return deployment;
}

/* Such a dump would count twice in silence. */
void owners_warn_of_gap(Engine *engine, const Entry *entry)
{
    const Object *object = entry->stored.object;
    if (kind_of_owner(object) == KIND_OTHER || owners_find(engine, entry))
        return;
    const Owner *owner = object->owner;
    for (size_t length = strlen(owner->name); length > 0; length--) {
        bool ends_word = owner->name[length] == '-' || owner->name[length] == '\0';
        const Object *maker = ends_word ? likely_maker(engine, entry, length) : NULL;
        if (!maker)
            continue;
        g_autofree char *kind = g_ascii_strdown(owner->kind_name, -1);
        warn(engine, kind, object,
             "its %s %s is not in the input, so it stands alone and %s %s makes another; dump %ss "
             "too",
             owner->kind_name, owner->name, maker->kind_name, maker->name, kind);
        return;
    }
}
