#include "state/lookup.h"

#include "manifest/fields/kind.h"
#include "state/arrivals.h"
#include "state/state.h"
#include "util/error.h"
#include "util/numbers.h"

#include <string.h>

void match_consider(NameMatch *match, void *candidate, Sym belongs_to, const char *wanted)
{
    if (match->general || (wanted && g_strcmp0(belongs_to, wanted) != 0))
        return;
    *match = (NameMatch){candidate, belongs_to ? match->count + 1 : 1, !belongs_to};
}

void *match_conclude(const NameMatch *match, const char *what, const char *name,
                     const char *cluster, GError **error)
{
    if (match->count == 1)
        return match->found;
    if (match->count > 1)
        refuse(error, ERROR_CONFLICT, "%s %s is in %zu members; say which cluster", what, name,
               match->count);
    else
        refuse(error, ERROR_NOT_FOUND, "%s %s not found%s%s", what, name,
               cluster ? " in cluster " : "", cluster ? cluster : "");
    return NULL;
}

static NameMatch match_entries(const Engine *engine, const Catalog *draft, const Target *target,
                               Sym cluster)
{
    NameMatch match = {0};
    FOR_EACH_NAMESAKE (entry, draft, target)
        if (!entry->removed)
            match_consider(&match, entry, entry->cluster, cluster);
    FOR_EACH_NAMESAKE (entry, &engine->catalog, target) {
        Target exact = object_target(entry->stored.object, entry->cluster);
        if (!draft || !catalog_find(draft, &exact))
            match_consider(&match, entry, entry->cluster, cluster);
    }
    return match;
}

static bool is_sole_member(const Engine *engine, const char *cluster)
{
    ClusterList clusters = engine_clusters(engine);
    return cluster && clusters.count == 1 && strcmp(clusters.at[0]->name, cluster) == 0;
}

static Entry *conclude_for(const NameMatch *match, const Target *target, GError **error)
{
    if (match->count == 1 || !error)
        return match->count == 1 ? match->found : NULL;
    g_autofree char *name = g_strjoin("/", target->ns ? target->ns : target->name,
                                      target->ns ? target->name : NULL, NULL);
    return match_conclude(match, target->kind_name, name, target->cluster, error);
}

Entry *lookup_entry(const Engine *engine, const Catalog *draft, const Target *target,
                    GError **error)
{
    NameMatch match = match_entries(engine, draft, target, target->cluster);
    if (match.count == 0 && is_sole_member(engine, target->cluster))
        match = match_entries(engine, draft, target, NULL);
    return conclude_for(&match, target, error);
}

Entry *lookup_stored_version(const Engine *engine, const Catalog *draft, const Target *target)
{
    if (!kind_may_be_stored(target->kind))
        return NULL;
    Target stored = *target;
    stored.kind = KIND_OTHER;
    Entry *entry = lookup_entry(engine, draft, &stored, NULL);
    if (entry || stored.ns != SYM_DEFAULT)
        return entry;
    stored.ns = NULL; /* nothing told the decoder that its kind has namespaces */
    return lookup_entry(engine, draft, &stored, NULL);
}

const StoredObject *engine_object(const Engine *engine, const Target *target, GError **error)
{
    const Entry *entry = lookup_entry(engine, NULL, target, NULL);
    entry = entry ? entry : lookup_stored_version(engine, NULL, target);
    entry = entry || !error ? entry : lookup_entry(engine, NULL, target, error);
    return entry ? &entry->stored : NULL;
}

Entry *lookup_arrival(Engine *engine, const Catalog *draft, const Target *target, GError **error)
{
    g_autoptr(GPtrArray) entries = arrivals_named(engine, target);
    FOR_EACH_NAMESAKE (entry, draft, target)
        g_ptr_array_insert(entries, 0, entry);
    Sym wanted = is_sole_member(engine, target->cluster) ? NULL : target->cluster;
    g_autoptr(GHashTable) members = g_hash_table_new(NULL, NULL);
    NameMatch match = {0};
    FOR_EACH_IN (Entry, entry, entries) {
        Sym member = lookup_member_name(engine, entry->stored.object);
        if (g_hash_table_add(members, (void *)member) && !entry->removed)
            match_consider(&match, entry, member, wanted);
    }
    return conclude_for(&match, target, error);
}

const Object *engine_arriving_object(Engine *engine, const Target *target)
{
    const Entry *entry = lookup_arrival(engine, NULL, target, NULL);
    return entry && !engine_object(engine, target, NULL) ? entry->stored.object : NULL;
}

Cluster *engine_find_cluster(const Engine *engine, const char *name)
{
    const Member *member =
        g_hash_table_lookup(engine->members_by_name, pool_find_sym(engine->pool, name));
    return member && !member->cluster->gone ? member->cluster : NULL;
}

Binding *lookup_binding(const Engine *engine, Sym name, const Cluster *home)
{
    Binding *binding = g_hash_table_lookup(engine->bindings_by_name, name);
    while (binding && binding->spec.home != home)
        binding = binding->namesake;
    return binding;
}

Sym lookup_binding_name(Pool *pool, const Object *workload_or_record)
{
    const Object *object = workload_or_record;
    char name[64 + 254 + 64];
    char *end = g_stpcpy(g_stpcpy(g_stpcpy(name, object->ns), "/"), object->name);
    if (kind_is_workload(object->kind)) {
        *end++ = '-';
        for (const char *letter = object->kind_name; *letter; letter++)
            *end++ = g_ascii_tolower(*letter);
    }
    return pool_sym_sized(pool, name, (size_t)(end - name));
}

static ApiKind workload_api_of(const Object *workload_or_record)
{
    const Object *object = workload_or_record;
    return object->kind == KIND_RESOURCE_BINDING
               ? ((const ResourceBinding *)object->spec)->api
               : (ApiKind){object->api_version, object->kind_name};
}

static bool is_held_by_other_group(const Engine *engine, Sym name, const char *api_version)
{
    for (const Binding *binding = g_hash_table_lookup(engine->bindings_by_name, name); binding;
         binding = binding->namesake) {
        Sym held = binding_workload_api(binding).api_version;
        if (!api_versions_share_group(held, api_version) &&
            (api_version_is_custom(held) || api_version_is_custom(api_version)))
            return true;
    }
    return false;
}

static Sym with_group(const Engine *engine, Sym name, const char *api_version, bool is_needed)
{
    const char *slash = strchr(api_version, '/');
    g_autofree char *longer = g_strdup_printf(
        "%s.%.*s", name, slash ? (int)(slash - api_version) : 4, slash ? api_version : "core");
    is_needed =
        is_needed || is_held_by_other_group(engine, name, api_version) ||
        g_hash_table_contains(engine->bindings_by_name, pool_find_sym(engine->pool, longer));
    return is_needed ? pool_sym(engine->pool, longer) : name;
}

Sym lookup_name_in_group(const Engine *engine, Sym name, const char *api_version)
{
    return with_group(engine, name, api_version, false);
}

/* Of two that arrive together, Kubernetes' own kind keeps the usual name. */
static bool has_built_in_namesake(const Engine *engine, const Object *workload)
{
    const KindInfo *info =
        workload->kind == KIND_WORKLOAD ? kind_find_in_any_group(workload->kind_name) : NULL;
    if (!info || info->kind == KIND_WORKLOAD || !kind_is_workload(info->kind))
        return false;
    Target target = {.kind = info->kind, .ns = workload->ns, .name = workload->name};
    FOR_EACH_NAMESAKE (entry, &engine->catalog, &target)
        if (entry->listed && !entry->binding && !entry->stored.object->owner)
            return true;
    return false;
}

Sym lookup_own_binding_name(const Engine *engine, const Object *workload_or_record)
{
    const Object *object = workload_or_record;
    Sym name = lookup_binding_name(engine->pool, object);
    const Links *by_kind = engine->catalog.by_kind;
    if (!by_kind[KIND_WORKLOAD].first && !by_kind[KIND_RESOURCE_BINDING].first)
        return name;
    return with_group(engine, name, workload_api_of(object).api_version,
                      has_built_in_namesake(engine, object));
}

/* For one who has given a workload's name in place of its binding's. */
static const Binding *binding_of_workload(const Engine *engine, const char *name)
{
    const char *slash = strchr(name, '/');
    Sym workload = slash ? pool_find_sym(engine->pool, slash + 1) : NULL;
    const Binding *binding = g_hash_table_lookup(engine->bindings_by_workload_name, workload);
    while (binding && (binding_is_deleted(binding) ||
                       strncmp(binding->name, name, (size_t)(slash - name) + 1) != 0))
        binding = binding->kin;
    return binding;
}

Binding *engine_find_binding(const Engine *engine, const char *name, const char *cluster,
                             GError **error)
{
    Binding *first =
        g_hash_table_lookup(engine->bindings_by_name, pool_find_sym(engine->pool, name));
    NameMatch match = {0};
    for (Binding *binding = first; binding; binding = binding->namesake)
        match_consider(&match, binding, binding->spec.home ? binding->spec.home->name : NULL,
                       cluster);
    if (match.count == 0 && first && !first->spec.home && is_sole_member(engine, cluster))
        return first;
    const Binding *meant = error && !first ? binding_of_workload(engine, name) : NULL;
    if (meant) {
        refuse(error, ERROR_NOT_FOUND, "binding %s not found; did you mean %s?", name, meant->name);
        return NULL;
    }
    return match_conclude(&match, "binding", name, cluster, error);
}

bool split_pod_name(const char *name, size_t *owner_length, uint32_t *ordinal)
{
    const char *dash = strrchr(name, '-');
    guint64 number;
    if (!dash || !g_ascii_isdigit(dash[1]) || (dash[1] == '0' && dash[2]) ||
        !g_ascii_string_to_unsigned(dash + 1, 10, 0, INT32_MAX, &number, NULL))
        return false;
    *owner_length = (size_t)(dash - name);
    *ordinal = (uint32_t)number;
    return true;
}

ClusterList engine_clusters(const Engine *engine)
{
    return clusters_in(engine->fleet.clusters);
}

Binding *engine_next_pod_owner(const Engine *engine, const Binding *previous)
{
    return LINK_ITEM(previous ? previous->link.next : engine->bindings.first, Binding, link);
}

Binding *engine_next_binding(const Engine *engine, const Binding *previous)
{
    Binding *binding = engine_next_pod_owner(engine, previous);
    while (binding && binding_is_deleted(binding))
        binding = engine_next_pod_owner(engine, binding);
    return binding;
}

int stored_objects_by_serial(const void *left, const void *right)
{
    const StoredObject *a = *(const StoredObject *const *)left;
    const StoredObject *b = *(const StoredObject *const *)right;
    return COMPARE(a->serial, b->serial);
}

GPtrArray *engine_objects(const Engine *engine, Kind kind)
{
    GPtrArray *objects = g_ptr_array_new();
    FOR_EACH_ENTRY (entry, &engine->catalog, kind)
        g_ptr_array_add(objects, &entry->stored);
    g_ptr_array_sort(objects, stored_objects_by_serial);
    return objects;
}

Sym lookup_member_name(const Engine *engine, const Object *object)
{
    if (object->kind == KIND_CLUSTER || object->kind == KIND_RESOURCE_BINDING)
        return NULL;
    if (object->cluster || object->kind != KIND_NODE)
        return object->cluster;
    if (engine->fleet.clusters->len == 1)
        return engine_clusters(engine).at[0]->name;
    if (engine->fleet.clusters->len > 1)
        return NULL;
    if (!engine->fleet.is_declared)
        return SYM_DEFAULT;
    return engine->fleet.members->len == 1
               ? ((Member *)engine->fleet.members->pdata[0])->cluster->name
               : NULL;
}
