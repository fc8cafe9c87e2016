/* object_refs.c - the control plane holds what belongs to no member, and all of a sole member's. A
 * member holds its own, what holds in every member, and the workloads that were sent to it. */
#include "server/kube/object_refs.h"

#include "document/words.h"
#include "state/lookup.h"
#include "util/random.h"

#include <string.h>

#define IMPLIED_CLASSES "system-cluster-critical system-node-critical"

char *key_new(const char *ns, const char *name)
{
    return g_strconcat(ns ? ns : "", "/", name, NULL);
}

bool object_ref_is_implied(const ApiObjectRef *ref)
{
    return !ref->object && !ref->binding && !ref->pod;
}

static ApiObjectRef of_stored(const StoredObject *stored)
{
    return (ApiObjectRef){.identity = {SERIES_OBJECT, stored->serial},
                          .object = stored->object,
                          .revision = stored->revision,
                          .written = stored->revision,
                          .created = stored->created};
}

static ApiObjectRef implied(const char *name)
{
    return (ApiObjectRef){.identity = {SERIES_IMPLIED, hash_text(0, name)}};
}

static const StoredObject *stored_of(const Api *api, const Object *object)
{
    if (!object)
        return NULL;
    Target target = object_target(object, object->cluster);
    return engine_object(api_engine(api), &target, NULL);
}

static uint64_t revision_of(const Api *api, const Object *object)
{
    const StoredObject *stored = stored_of(api, object);
    return stored ? stored->revision : 0;
}

static ApiObjectRef of_workload(const StoredObject *stored, const Binding *binding)
{
    ApiObjectRef ref = of_stored(stored);
    if (!binding || !binding->spec.workload)
        return ref;
    ref.binding = binding;
    ref.revision = MAX(ref.revision, binding->status.revision);
    if (!binding->spec.roster)
        ref.revision = MAX(ref.revision, binding->status.pods_revision);
    if (binding->spec.ops->is_bare_pod)
        ref.identity = identity_of_bare_pod(binding);
    return ref;
}

bool object_ref_of_workload(const Api *api, const Binding *binding, ApiObjectRef *ref)
{
    const StoredObject *stored = stored_of(api, binding->spec.workload);
    if (stored)
        *ref = of_workload(stored, binding);
    return stored != NULL;
}

ApiObjectRef object_ref_of_binding(const Api *api, const Binding *binding)
{
    uint64_t revision = MAX(binding->status.revision, revision_of(api, binding->spec.workload));
    return (ApiObjectRef){.identity = {SERIES_BINDING, binding->timer.order},
                          .object = binding->spec.resource_binding,
                          .binding = binding,
                          .revision = revision,
                          .written = revision,
                          .created = binding->spec.arrived_at};
}

ApiObjectRef object_ref_of_pod(const Scope *scope, const Pod *pod)
{
    const Binding *binding = pod->work->binding;
    Identity identity = identity_of_pod(pod, api_sole_member(scope->api));
    bool is_bare = identity.series == SERIES_BARE_POD;
    ApiObjectRef ref = {.identity = identity,
                        .pod = pod,
                        .revision = pod->revision,
                        .created = is_bare ? binding->spec.arrived_at : pod->created};
    if (scope->resource->kind == KIND_POD)
        ref.object = pod->object;
    else
        ref.identity.series = is_bare ? SERIES_BARE_POD_EVENT : SERIES_POD_EVENT;
    return ref;
}

/* False if nothing has such a name. */
static bool target_of_key(const Scope *scope, const char *key, const char *member, Target *target)
{
    const Pool *pool = engine_decoder(api_engine(scope->api))->pool;
    const char *slash = strchr(key, '/');
    g_autofree char *ns = g_strndup(key, (size_t)(slash - key));
    *target = (Target){.kind = scope->resource->kind,
                       .kind_name = pool_find_sym(pool, scope->resource->name),
                       .ns = *ns ? pool_find_sym(pool, ns) : NULL,
                       .name = pool_find_sym(pool, slash + 1),
                       .cluster = member ? pool_find_sym(pool, member) : NULL,
                       .api_version = scope->resource->api_version};
    return target->name && (!*ns || target->ns);
}

/* The decoder cannot know that a kind which it only stores has namespaces. */
static bool drop_implied_namespace(Target *target)
{
    if (target->kind != KIND_OTHER || target->ns != SYM_DEFAULT)
        return false;
    target->ns = NULL;
    return true;
}

static const StoredObject *look_up(const Scope *scope, const char *key, const char *member)
{
    Engine *engine = api_engine(scope->api);
    Target target;
    if (!target_of_key(scope, key, member, &target))
        return NULL;
    const StoredObject *stored = engine_object(engine, &target, NULL);
    if (!stored && drop_implied_namespace(&target))
        stored = engine_object(engine, &target, NULL);
    return stored && resource_holds(scope->resource, stored->object) ? stored : NULL;
}

const Object *object_ref_find_arriving(const Scope *scope, const char *key)
{
    Engine *engine = api_engine(scope->api);
    Target target;
    if (!target_of_key(scope, key, scope->member, &target))
        return NULL;
    const Object *object = engine_arriving_object(engine, &target);
    if (!object && drop_implied_namespace(&target))
        object = engine_arriving_object(engine, &target);
    if (!object || !resource_holds(scope->resource, object))
        return NULL;
    bool is_in_scope = object->kind == KIND_CLUSTER || object->cluster == target.cluster;
    return is_in_scope || api_sole_member(scope->api) ? object : NULL;
}

static const StoredObject *look_up_visible(const Scope *scope, const char *key)
{
    const StoredObject *own = scope->member ? look_up(scope, key, scope->member) : NULL;
    const StoredObject *stored = own ? own : look_up(scope, key, NULL);
    if (own || !stored || !stored->object->cluster)
        return stored;
    return !scope->member && (api_sole_member(scope->api) || stored->object->kind == KIND_NODE_POOL)
               ? stored
               : NULL;
}

/* A Pod of a pod group has no binding of its own. */
static const Binding *binding_of(const Engine *engine, const Object *workload)
{
    const Membership *membership = membership_of(workload);
    const Binding *binding = engine_find_binding(engine, lookup_own_binding_name(engine, workload),
                                                 workload->cluster, NULL);
    if (binding || !membership)
        return binding;
    g_autofree char *group = g_strconcat(workload->ns, "/", membership->group, "-podgroup", NULL);
    return engine_find_binding(engine, group, workload->cluster, NULL);
}

static bool find_stored(const Scope *scope, const char *key, ApiObjectRef *ref)
{
    const StoredObject *stored = look_up_visible(scope, key);
    if (!stored)
        return false;
    const Object *object = stored->object;
    if (!kind_is_workload(object->kind)) {
        *ref = of_stored(stored);
        return true;
    }
    *ref = of_workload(stored, binding_of(api_engine(scope->api), object));
    if (!scope->member || object->cluster || api_sole_member(scope->api))
        return true;
    ref->cluster = scope_cluster(scope);
    const Work *work = ref->binding && ref->cluster && object->kind != KIND_POD
                           ? binding_work(ref->binding, ref->cluster)
                           : NULL;
    return work && work_is_applied(work);
}

static bool find_node(const Scope *scope, const char *key, ApiObjectRef *ref)
{
    const Cluster *cluster = scope_cluster(scope);
    const StoredObject *stored = cluster ? look_up(scope, key, cluster->name) : NULL;
    if (!stored)
        return false;
    *ref = of_stored(stored);
    ref->cluster = cluster;
    return true;
}

static bool find_cluster(const Scope *scope, const char *key, ApiObjectRef *ref)
{
    const Cluster *cluster = engine_find_cluster(api_engine(scope->api), key + 1);
    if (!cluster)
        return false;
    const StoredObject *stored = stored_of(scope->api, cluster->object);
    *ref = stored ? of_stored(stored) : (ApiObjectRef){.identity = {SERIES_CLUSTER, cluster->id}};
    ref->cluster = cluster;
    ref->revision = MAX(cluster->revision, api_cluster_revision(scope->api, cluster));
    return true;
}

static bool find_pod(const Scope *scope, const char *key, ApiObjectRef *ref)
{
    const Cluster *cluster = scope_cluster(scope);
    const Pod *pod =
        cluster ? engine_find_pod(api_engine(scope->api), key, cluster->name, NULL) : NULL;
    if (pod)
        *ref = object_ref_of_pod(scope, pod);
    return pod != NULL;
}

/* A binding that belongs to a member is in the control plane too, unless it has a namesake. */
static bool find_binding(const Scope *scope, const char *key, ApiObjectRef *ref)
{
    const Binding *binding = engine_find_binding(api_engine(scope->api), key, scope->member, NULL);
    if (binding)
        *ref = object_ref_of_binding(scope->api, binding);
    return binding != NULL;
}

/* Each pod, binding and workload has one Event, named after it, which tells how it stands. */
static bool find_event(const Scope *scope, const char *key, ApiObjectRef *ref)
{
    const char *dot = strrchr(key, '.');
    if (!dot)
        return false;
    g_autofree char *about = g_strndup(key, (size_t)(dot - key));
    if (g_str_equal(dot, ".pod"))
        return find_pod(scope, about, ref);
    bool of_workload = g_str_equal(dot, ".workload");
    if ((!of_workload && !g_str_equal(dot, ".binding")) || !find_binding(scope, about, ref))
        return false;
    ref->identity.series = of_workload ? SERIES_WORKLOAD_EVENT : SERIES_BINDING_EVENT;
    ref->object = NULL;
    return !of_workload || ref->binding->spec.workload;
}

static bool is_namespace_implied(const Engine *engine, const char *name)
{
    if (word_position(name, IMPLIED_NAMESPACES) >= 0)
        return true;
    for (const Binding *binding = NULL; (binding = engine_next_binding(engine, binding));)
        if (g_str_equal(binding_namespace(binding), name))
            return true;
    return false;
}

static bool find_implied(const Scope *scope, const char *key, ApiObjectRef *ref)
{
    Engine *engine = api_engine(scope->api);
    *ref = implied(key);
    switch (scope->resource->kind) {
    case KIND_NAMESPACE:
        return is_namespace_implied(engine, key + 1);
    case KIND_PRIORITY_CLASS:
        return word_position(key + 1, IMPLIED_CLASSES) >= 0;
    case KIND_SCENARIO:
        ref->object = engine_scenario_object(engine);
        return g_str_equal(ref->object->name, key + 1);
    default:
        return false;
    }
}

bool object_ref_find(const Scope *scope, const char *key, ApiObjectRef *ref)
{
    switch (scope->resource->kind) {
    case KIND_NODE:
        return find_node(scope, key, ref);
    case KIND_CLUSTER:
        return find_cluster(scope, key, ref);
    case KIND_RESOURCE_BINDING:
        return find_binding(scope, key, ref);
    case KIND_POD:
        return find_pod(scope, key, ref) || find_stored(scope, key, ref);
    default:
        return find_stored(scope, key, ref) || find_implied(scope, key, ref) ||
               (resource_is(scope->resource, "Event") && find_event(scope, key, ref));
    }
}

bool object_ref_find_after_pod(const Scope *scope, const char *key, ApiObjectRef *ref)
{
    return look_up_visible(scope, key) && object_ref_find(scope, key, ref);
}

typedef struct {
    const Scope *scope;
    const char *involved; /* the name whose Events are wanted, or "" for all */
    ObjectRefFn *each;
    void *context;
} Walk;

static void offer(const Walk *walk, char *taken_key)
{
    ApiObjectRef ref;
    if (object_ref_find(walk->scope, taken_key, &ref))
        walk->each(taken_key, &ref, walk->context);
    g_free(taken_key);
}

char *key_of_object(const Resource *resource, const Object *object)
{
    return key_new(!resource->namespaced ? NULL
                   : object->ns          ? object->ns
                                         : SYM_DEFAULT,
                   object->name);
}

static void walk_stored(const Walk *walk, Kind kind)
{
    const Scope *scope = walk->scope;
    g_autoptr(GPtrArray) objects = engine_objects(api_engine(scope->api), kind);
    for (guint i = 0; i < objects->len; i++) {
        const Object *object = ((const StoredObject *)objects->pdata[i])->object;
        if (kind_is_generic(kind) && !resource_holds(scope->resource, object))
            continue;
        g_autofree char *key = key_of_object(scope->resource, object);
        ApiObjectRef ref;
        /* A pod that an owner has adopted is in a member, and is walked there. */
        if (object->kind == KIND_POD && (!find_stored(scope, key, &ref) || !ref.binding))
            continue;
        if (object_ref_find(scope, key, &ref) && ref.object == object && !ref.pod)
            walk->each(key, &ref, walk->context);
    }
}

static void walk_pods(const Walk *walk, const char *suffix)
{
    const Engine *engine = api_engine(walk->scope->api);
    const Cluster *cluster = scope_cluster(walk->scope);
    for (const Binding *owner = NULL; cluster && (owner = engine_next_pod_owner(engine, owner));) {
        const Work *work = binding_work(owner, cluster);
        if (!work)
            continue;
        bool may_match =
            !*walk->involved || g_str_has_prefix(walk->involved, binding_workload_name(owner));
        LINKS_FOR_EACH (pod, work->pods, Pod, in_work) {
            if (!may_match && !pod->object)
                continue;
            g_autofree char *key = g_strconcat(pod_name(pod).text, suffix, NULL);
            ApiObjectRef ref = object_ref_of_pod(walk->scope, pod);
            walk->each(key, &ref, walk->context);
        }
    }
}

static void walk_bindings(const Walk *walk, const char *suffix)
{
    const Engine *engine = api_engine(walk->scope->api);
    for (const Binding *binding = NULL; (binding = engine_next_binding(engine, binding));)
        if (g_str_has_prefix(strchr(binding->name, '/') + 1, walk->involved) &&
            engine_find_binding(engine, binding->name, walk->scope->member, NULL) == binding)
            offer(walk, g_strconcat(binding->name, suffix, NULL));
}

static void offer_implied(const Walk *walk, const char *name)
{
    g_autofree char *key = key_new(NULL, name);
    ApiObjectRef ref;
    if (find_stored(walk->scope, key, &ref))
        return;
    ref = implied(key);
    walk->each(key, &ref, walk->context);
}

static void walk_implied(const Walk *walk, const char *names)
{
    g_auto(GStrv) words = g_strsplit(names, " ", -1);
    for (char **name = words; *name; name++)
        offer_implied(walk, *name);
}

static void walk_used_namespaces(const Walk *walk)
{
    const Engine *engine = api_engine(walk->scope->api);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (const Binding *binding = NULL; (binding = engine_next_binding(engine, binding));) {
        Sym ns = binding_namespace(binding);
        if (g_hash_table_add(seen, (void *)ns) && word_position(ns, IMPLIED_NAMESPACES) < 0)
            offer_implied(walk, ns);
    }
}

void object_refs_each(const Scope *scope, const char *involved, ObjectRefFn *each, void *context)
{
    const Engine *engine = api_engine(scope->api);
    const Walk walk = {scope, involved, each, context};
    Kind kind = scope->resource->kind;
    if (kind == KIND_CLUSTER) {
        FOR_EACH (cluster, engine_clusters(engine))
            offer(&walk, key_new(NULL, (*cluster)->name));
    } else if (kind == KIND_RESOURCE_BINDING) {
        walk_bindings(&walk, "");
    } else if (kind == KIND_SCENARIO) {
        offer(&walk, key_new(NULL, engine_scenario_object(engine)->name));
    } else {
        walk_stored(&walk, kind);
    }
    if (kind == KIND_POD) {
        walk_pods(&walk, "");
    } else if (kind == KIND_WORKLOAD) {
        walk_stored(&walk, KIND_OTHER); /* those that are stored and not simulated */
    } else if (kind == KIND_PRIORITY_CLASS) {
        walk_implied(&walk, IMPLIED_CLASSES);
    } else if (kind == KIND_NAMESPACE) {
        walk_implied(&walk, IMPLIED_NAMESPACES);
        walk_used_namespaces(&walk);
    } else if (resource_is(scope->resource, "Event")) {
        walk_pods(&walk, ".pod");
        walk_bindings(&walk, ".binding");
        walk_bindings(&walk, ".workload");
    }
}
