/* kubelet.c - admission, room for critical pods, and local storage, as the kubelet has them. */
#include "member/kubelet.h"

#include "state/binding.h"

#include <inttypes.h>

#define REJECTED "Pod was rejected: "

static bool holds_room(const Pod *pod)
{
    return pod->state != POD_RESERVED;
}

static bool is_critical(const Shape *shape)
{
    return shape->priority >= PRIORITY_CRITICAL;
}

/* The last word in every choice, as a node's pods are in no fixed order. */
static bool is_older(const Pod *pod, const Pod *other)
{
    return pod->timer.order < other->timer.order;
}

static int64_t requested_on(const Node *node, Sym resource)
{
    int64_t requested = 0;
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        if (holds_room(pod))
            requested = amount_add(requested, amounts_get(pod->shape->request, resource));
    return requested;
}

/* What the node lacks for the pod: Amount. */
static GArray *shortfall_for(const Node *node, const Shape *shape)
{
    GArray *shortfall = g_array_new(FALSE, FALSE, sizeof(Amount));
    FOR_EACH (request, shape->request) {
        int64_t room = amounts_get(node->spec->allocatable, request->resource) -
                       requested_on(node, request->resource);
        if (request->value <= room)
            continue;
        Amount lack = {request->resource,
                       room < 0 ? amount_add(request->value, -room) : request->value - room};
        g_array_append_val(shortfall, lack);
    }
    return shortfall;
}

/* The kubelet names the first resource that it checks. */
static Sym first_lacking(const GArray *shortfall)
{
    const Sym order[] = {SYM_PODS, SYM_CPU, SYM_MEMORY, SYM_STORAGE};
    Amounts lacks = {(const Amount *)shortfall->data, shortfall->len};
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        if (amounts_get(lacks, order[i]))
            return order[i];
    return lacks.at[0].resource;
}

static Sym refuse_for_resource(Pool *pool, const Node *node, const Shape *shape, Sym resource)
{
    return pool_sym_printf(pool,
                           "OutOf%s: " REJECTED "Node didn't have enough resource: %s, requested: "
                           "%" PRId64 ", used: %" PRId64 ", capacity: %" PRId64,
                           resource, resource, amounts_get(shape->request, resource),
                           requested_on(node, resource),
                           amounts_get(node->spec->allocatable, resource));
}

static bool ports_are_taken(const Node *node, const Shape *shape)
{
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        if (holds_room(pod) && host_ports_conflict(shape->ports, pod->shape->ports))
            return true;
    return false;
}

static Sym predicate_failed(Pool *pool, const char *name, const char *reason)
{
    return pool_sym_printf(pool, "%s: " REJECTED "Predicate %s failed: %s", name, name, reason);
}

/* A refusal that no eviction would lift, or NULL. */
static Sym refuse_for_rules(Pool *pool, const Node *node, const Shape *shape)
{
    if (!node_rules_select(shape->rules, node->object->name, node->object->labels))
        return predicate_failed(pool, "NodeAffinity",
                                "node(s) didn't match Pod's node affinity/selector");
    if (ports_are_taken(node, shape))
        return predicate_failed(pool, "NodePorts",
                                "node(s) didn't have free ports for the requested pod ports");
    if (taints_untolerated(node->taints, shape->rules->tolerations, EFFECT_NO_EXECUTE))
        return predicate_failed(pool, "TaintToleration",
                                "node(s) had taints that the pod didn't tolerate");
    return NULL;
}

static void free_room_of(GArray *shortfall, const Pod *pod)
{
    for (size_t i = shortfall->len; i-- > 0;) {
        Amount *lack = &g_array_index(shortfall, Amount, i);
        lack->value -= amounts_get(pod->shape->request, lack->resource);
        if (lack->value <= 0)
            g_array_remove_index(shortfall, i);
    }
}

/* How far from enough the eviction of this pod would leave the node. */
static double distance_after(const GArray *shortfall, const Pod *pod)
{
    double distance = 0;
    for (size_t i = 0; i < shortfall->len; i++) {
        Amount lack = g_array_index(shortfall, Amount, i);
        int64_t left = lack.value - amounts_get(pod->shape->request, lack.resource);
        double part = (double)MAX(left, 0) / (double)lack.value;
        distance += part * part;
    }
    return distance;
}

static bool is_better_victim(const GArray *shortfall, const Pod *pod, const Pod *best)
{
    double distance = distance_after(shortfall, pod), least = distance_after(shortfall, best);
    if (distance != least)
        return distance < least;
    Amounts request = pod->shape->request, other = best->shape->request;
    if (amounts_get(request, SYM_MEMORY) != amounts_get(other, SYM_MEMORY))
        return amounts_get(request, SYM_MEMORY) < amounts_get(other, SYM_MEMORY);
    if (amounts_get(request, SYM_CPU) != amounts_get(other, SYM_CPU))
        return amounts_get(request, SYM_CPU) < amounts_get(other, SYM_CPU);
    return is_older(pod, best);
}

/* Takes from one class only what the victims so far and all of the lower classes cannot free.
 * False if that is more than the class has. */
static bool choose_in_class(const GArray *shortfall, const GPtrArray *candidates, Qos qos,
                            GPtrArray *chosen)
{
    g_autoptr(GArray) left = g_array_copy((GArray *)shortfall);
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    for (size_t i = 0; i < chosen->len; i++)
        free_room_of(left, chosen->pdata[i]);
    for (size_t i = 0; i < candidates->len; i++) {
        Pod *pod = candidates->pdata[i];
        if (pod->shape->qos < (int)qos)
            free_room_of(left, pod);
        else if (pod->shape->qos == (int)qos)
            g_ptr_array_add(members, pod);
    }
    while (left->len && members->len) {
        size_t best = 0;
        for (size_t i = 1; i < members->len; i++)
            if (is_better_victim(left, members->pdata[i], members->pdata[best]))
                best = i;
        free_room_of(left, members->pdata[best]);
        g_ptr_array_add(chosen, g_ptr_array_remove_index(members, best));
    }
    return !left->len;
}

static bool make_room(const Node *node, const Shape *shape, const GArray *shortfall,
                      GPtrArray *victims)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        if (holds_room(pod) && pod->shape->priority < shape->priority)
            g_ptr_array_add(candidates, pod);
    for (int qos = QOS_GUARANTEED; qos >= QOS_BEST_EFFORT; qos--)
        if (!choose_in_class(shortfall, candidates, qos, chosen))
            return false;
    g_ptr_array_extend(victims, chosen, NULL, NULL);
    return true;
}

Sym kubelet_admit(Pool *pool, const Node *node, const Shape *shape, GPtrArray *victims)
{
    g_autoptr(GArray) shortfall = shortfall_for(node, shape);
    if (!shortfall->len || is_critical(shape)) {
        Sym refusal = refuse_for_rules(pool, node, shape);
        if (refusal || !shortfall->len || make_room(node, shape, shortfall, victims))
            return refusal;
    }
    return refuse_for_resource(pool, node, shape, first_lacking(shortfall));
}

int64_t pod_storage_used(const Pod *pod)
{
    if (pod->object && pod->object->annotations->storage_used)
        return pod->object->annotations->storage_used;
    const Object *workload = pod->work ? pod->work->binding->spec.workload : NULL;
    return workload ? workload->annotations->storage_used : 0;
}

static int64_t storage_over_request(const Pod *pod)
{
    return pod_storage_used(pod) - amounts_get(pod->shape->request, SYM_STORAGE);
}

static bool is_evicted_before(const Pod *pod, const Pod *other)
{
    int64_t over = storage_over_request(pod), other_over = storage_over_request(other);
    if ((over > 0) != (other_over > 0))
        return over > 0;
    if (pod->shape->priority != other->shape->priority)
        return pod->shape->priority < other->shape->priority;
    return over != other_over ? over > other_over : is_older(pod, other);
}

Pod *kubelet_storage_victim(Pool *pool, const Node *node, Sym *reason)
{
    if (node->cluster->spec->features_off & FEATURE_STORAGE_ISOLATION)
        return NULL;
    int64_t used = 0;
    Pod *first = NULL, *over_limit = NULL;
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node) {
        if (pod->state != POD_RUNNING)
            continue;
        used = amount_add(used, pod_storage_used(pod));
        if (is_critical(pod->shape))
            continue;
        if (pod_storage_used(pod) > pod->shape->storage_limit &&
            (!over_limit || is_older(pod, over_limit)))
            over_limit = pod;
        if (!first || is_evicted_before(pod, first))
            first = pod;
    }
    if (over_limit) {
        *reason = pool_sym_printf(
            pool,
            "Evicted: Pod ephemeral local storage usage exceeds the total limit of containers %s.",
            amount_quantity(SYM_STORAGE, over_limit->shape->storage_limit).text);
        return over_limit;
    }
    int64_t allocatable = amounts_get(node->spec->allocatable, SYM_STORAGE);
    if (used <= allocatable || !first)
        return NULL;
    *reason = pool_sym_printf(
        pool,
        "Evicted: The node was low on resource: ephemeral-storage. Its pods were using %s of %s. "
        "This one was using %s, request is %s.",
        amount_text(SYM_STORAGE, used).text, amount_text(SYM_STORAGE, allocatable).text,
        amount_text(SYM_STORAGE, pod_storage_used(first)).text,
        amount_text(SYM_STORAGE, amounts_get(first->shape->request, SYM_STORAGE)).text);
    return first;
}
