#include "member/pod_lookup.h"

#include "member/pod_index.h"
#include "member/pods.h"
#include "state/state.h"
#include "util/error.h"

#include <string.h>

enum { FEW_PODS = 16 }; /* a work with more gets an index when one is first looked up */

typedef struct {
    PodIndex index;
    GTree *pods;
} PodsByName;

/* A pod is named after its object or, without one, after its set and ordinal. */
static int compare_names(const Pod *a, const Pod *b)
{
    if (a->object != b->object)
        return (uintptr_t)a->object < (uintptr_t)b->object ? -1 : 1;
    if (a->object || a->set != b->set)
        return a->object ? 0 : a->set - b->set;
    return (a->ordinal > b->ordinal) - (a->ordinal < b->ordinal);
}

static int by_name_and_age(const void *left, const void *right)
{
    const Pod *a = left, *b = right;
    int order = compare_names(a, b);
    return order ? order : (a->timer.order > b->timer.order) - (a->timer.order < b->timer.order);
}

static void count(PodIndex *index, Pod *pod, int change)
{
    if (change > 0)
        g_tree_insert(((PodsByName *)index)->pods, pod, pod);
    else
        g_tree_remove(((PodsByName *)index)->pods, pod);
}

static void free_index(PodIndex *index)
{
    g_tree_unref(((PodsByName *)index)->pods);
    g_free(index);
}

static GTree *pods_by_name(const Work *work)
{
    static const PodIndexOps ops = {count, free_index};
    PodsByName *named = pod_index_find(work, &ops);
    if (!named) {
        named = g_new(PodsByName, 1);
        named->pods = g_tree_new(by_name_and_age);
        pod_index_add(work, &named->index, &ops);
    }
    return named->pods;
}

/* Appends the pods of a binding that have the name of `wanted`. */
static void gather_pods(GPtrArray *found, const Binding *binding, const Pod *wanted)
{
    FOR_EACH_WORK (work, binding) {
        if (work_counts(work).active + work_counts(work).terminating <= FEW_PODS) {
            FOR_EACH_POD (pod, work)
                if (compare_names(pod, wanted) == 0)
                    g_ptr_array_add(found, pod);
            continue;
        }
        for (GTreeNode *node = g_tree_lower_bound(pods_by_name(work), wanted);
             node && compare_names(g_tree_node_key(node), wanted) == 0;
             node = g_tree_node_next(node))
            g_ptr_array_add(found, g_tree_node_key(node));
    }
}

static void consider_pods(NameMatch *match, const Binding *binding, const Pod *wanted,
                          const char *cluster)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    gather_pods(found, binding, wanted);
    FOR_EACH_IN (Pod, pod, found)
        match_consider(match, pod, pod->work->cluster->name, cluster);
}

/* Those that the workload of this name made for the pod set of that name, which may be NULL. */
static void consider_made_pods(NameMatch *match, const Engine *engine, Sym ns, Sym workload,
                               const char *set_name, uint32_t ordinal, const char *cluster)
{
    for (const Binding *binding = g_hash_table_lookup(engine->bindings_by_workload_name, workload);
         binding; binding = binding->kin)
        FOR_EACH_SET (set, binding)
            if (binding_namespace(binding) == ns &&
                g_strcmp0(binding_infix_of_set(binding, set), set_name) == 0)
                consider_pods(match, binding, &(Pod){.set = set, .ordinal = ordinal}, cluster);
}

GPtrArray *lookup_pods_of(const Entry *entry)
{
    GPtrArray *found = g_ptr_array_new();
    if (entry->binding && entry->installed)
        gather_pods(found, entry->binding, &(Pod){.object = entry->installed});
    return found;
}

Pod *lookup_pod_of(const Entry *entry)
{
    g_autoptr(GPtrArray) found = lookup_pods_of(entry);
    return found->len > 0 ? found->pdata[found->len - 1] : NULL;
}

void pod_part_from_entry(Engine *engine, Pod *pod)
{
    pod_set_object(pod, object_at_place(engine->pool, pod->object, pod->object->place));
}

static void consider_named_pods(NameMatch *match, const Binding *binding, const char *name,
                                const char *cluster)
{
    FOR_EACH_WORK (work, binding)
        FOR_EACH_POD (pod, work)
            if (pod->object && strcmp(pod_name(pod).text, name) == 0)
                match_consider(match, pod, work->cluster->name, cluster);
}

bool entry_awaits_its_pod(const Entry *entry)
{
    return entry->binding && entry->binding->spec.roster && !lookup_pod_of(entry);
}

const Entry *lookup_unstarted_pod(const Engine *engine, const char *name, const char *cluster)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", 2);
    if (g_strv_length(parts) < 2)
        return NULL;
    Target target = {.kind = KIND_POD,
                     .ns = pool_find_sym(engine->pool, parts[0]),
                     .name = pool_find_sym(engine->pool, parts[1])};
    FOR_EACH_NAMESAKE (entry, &engine->catalog, &target)
        if (entry_awaits_its_pod(entry) &&
            (!cluster || !entry->cluster || g_str_equal(cluster, entry->cluster)))
            return entry;
    return NULL;
}

Pod *engine_find_pod(const Engine *engine, const char *name, const char *cluster, GError **error)
{
    NameMatch match = {0};
    g_auto(GStrv) parts = g_strsplit(name, "/", 2);
    if (g_strv_length(parts) < 2)
        return match_conclude(&match, "pod", name, cluster, error);
    Target target = {.kind = KIND_POD,
                     .ns = pool_find_sym(engine->pool, parts[0]),
                     .name = pool_find_sym(engine->pool, parts[1])};
    for (Entry *entry = catalog_namesakes(&engine->catalog, &target); entry;
         entry = entry->namesake)
        if (entry->binding)
            consider_pods(&match, entry->binding, &(Pod){.object = entry->installed}, cluster);

    size_t owner_length;
    uint32_t ordinal;
    if (split_pod_name(parts[1], &owner_length, &ordinal)) {
        /* Any dash may be the one between the names of the workload and the pod set. */
        char *stem = parts[1];
        stem[owner_length] = '\0';
        for (const char *set = NULL, *dash = stem; dash; set = dash ? dash + 1 : NULL) {
            g_autofree char *owner = g_strndup(stem, set ? (size_t)(dash - stem) : owner_length);
            consider_made_pods(&match, engine, target.ns, pool_find_sym(engine->pool, owner), set,
                               ordinal, cluster);
            dash = strchr(set ? set : stem, '-');
        }
    }
    /* A deleted workload's pods outlive their objects. */
    if (match.count == 0)
        LINKS_FOR_EACH (binding, engine->fleet.vacating, Binding, as_vacating)
            consider_named_pods(&match, binding, name, cluster);
    const Entry *unstarted =
        match.count == 0 && error ? lookup_unstarted_pod(engine, name, cluster) : NULL;
    if (unstarted) {
        refuse(error, ERROR_NOT_FOUND,
               "pod %s has not been started by its group, and is only an object: see binding %s",
               name, unstarted->binding->name);
        return NULL;
    }
    return match_conclude(&match, "pod", name, cluster, error);
}
