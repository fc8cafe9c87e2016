#include "server/kube/affected.h"

#include "state/lookup.h"
#include "state/roster.h"

enum { MOST_EVENTS_SEARCHED = 100000 };

typedef struct {
    const Scope *scope;
    AffectedFn *each;
    void *context;
} Telling;

static void tell(const Telling *telling, char *taken_key, const Pod *pod)
{
    telling->each(taken_key, pod, telling->context);
    g_free(taken_key);
}

static void tell_of_binding(const Telling *telling, const char *name)
{
    const Resource *resource = telling->scope->resource;
    if (resource->kind == KIND_RESOURCE_BINDING) {
        tell(telling, g_strdup(name), NULL);
    } else if (resource_is(resource, "Event")) {
        tell(telling, g_strconcat(name, ".binding", NULL), NULL);
        tell(telling, g_strconcat(name, ".workload", NULL), NULL);
    }
}

/* Of what follows both a binding and its pods. */
static void tell_of_owner(const Telling *telling, const Binding *binding, bool came_or_went)
{
    Kind kind = telling->scope->resource->kind;
    if (binding->spec.workload && binding->spec.workload->kind == kind &&
        (kind != KIND_WORKLOAD || resource_holds(telling->scope->resource, binding->spec.workload)))
        tell(telling, key_new(binding->spec.workload->ns, binding->spec.workload->name), NULL);
    else if (kind == KIND_NAMESPACE && came_or_went)
        tell(telling, key_new(NULL, binding_namespace(binding)), NULL);
}

static void pod_event(const Telling *telling, const Event *event)
{
    const Resource *resource = telling->scope->resource;
    const Pod *pod = event->pod;
    const Work *work = pod->work;
    bool is_event = resource_is(resource, "Event");
    if (resource->kind == KIND_CLUSTER)
        tell(telling, key_new(NULL, work->cluster->name), NULL);
    else if ((resource->kind == KIND_POD || is_event) &&
             work->cluster == scope_cluster(telling->scope))
        tell(telling, g_strconcat(pod_name(pod).text, is_event ? ".pod" : "", NULL), pod);
    else
        tell_of_owner(telling, work->binding, false);
}

/* In the control plane of several members, the Pods of a pod group stand as their binding does. */
static void tell_of_roster(const Telling *telling, const Roster *roster)
{
    const Scope *scope = telling->scope;
    if (!roster || scope->resource->kind != KIND_POD || scope_cluster(scope))
        return;
    g_autoptr(GPtrArray) entries = roster_entries(roster);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        tell(telling, key_of_object(scope->resource, entry->stored.object), NULL);
    }
}

static void binding_event(const Telling *telling, const Event *event)
{
    const Binding *binding = event->binding;
    tell_of_binding(telling, binding->name);
    tell_of_roster(telling, binding->spec.roster);
    tell_of_owner(telling, binding, event->created || event->type == EVENT_BINDING_DELETED);
    if (telling->scope->resource->kind == KIND_CLUSTER)
        FOR_EACH_WORK (work, binding)
            tell(telling, key_new(NULL, work->cluster->name), NULL);
}

void affected_each(const Scope *scope, const Event *event, AffectedFn *each, void *context)
{
    const Telling telling = {scope, each, context};
    const Object *object = event->object;
    if (event->pod)
        pod_event(&telling, event);
    else if (event->binding)
        binding_event(&telling, event);
    else if (event->cluster && scope->resource->kind == KIND_CLUSTER)
        tell(&telling, key_new(NULL, event->cluster->name), NULL);
    else if (object && resource_holds(scope->resource, object))
        tell(&telling, key_of_object(scope->resource, object), NULL);
    else if (object && kind_is_workload(object->kind))
        tell_of_binding(&telling, lookup_own_binding_name(api_engine(scope->api), object));
}

/* A bit for each EventType that can concern the resource. */
static uint32_t event_types(const Resource *resource)
{
    enum {
        MEMBERS = 1U << EVENT_CLUSTER_CHANGED,
        OBJECTS = 1U << EVENT_OBJECT_CHANGED | 1U << EVENT_OBJECT_DELETED,
        BINDINGS = 1U << EVENT_BINDING_CHANGED | 1U << EVENT_BINDING_DELETED,
    };
    Kind kind = resource->kind;
    if (kind_is_workload(kind) || kind == KIND_CLUSTER || kind == KIND_NAMESPACE ||
        resource_is(resource, "Event"))
        return UINT32_MAX;
    if (kind == KIND_NODE)
        return MEMBERS | 1U << EVENT_NODE_CHANGED;
    return MEMBERS | OBJECTS | (kind == KIND_RESOURCE_BINDING ? BINDINGS : 0);
}

typedef struct {
    uint32_t types;
    int64_t reached, wanted;
} Search;

static bool pass_unrelated(const LogEntry *entry, void *context)
{
    Search *search = context;
    for (EventType type = 0; type < EVENT_TYPE_COUNT; type++)
        if ((search->types >> type & 1) && g_str_equal(entry->type, event_type_name(type)))
            return false;
    search->reached += entry->seq == search->reached + 1;
    return search->reached == entry->seq && search->reached < search->wanted;
}

bool affected_none_between(const Scope *scope, uint64_t after, uint64_t last)
{
    Search search = {event_types(scope->resource), (int64_t)after, (int64_t)last};
    Store *store = simulation_store(server_simulation(scope->api->server));
    return last - after <= MOST_EVENTS_SEARCHED &&
           store_read_events(store, search.reached, pass_unrelated, &search, NULL) &&
           search.reached == search.wanted;
}
