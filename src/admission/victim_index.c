#include "admission/victim_index.h"

#include "model/node_table.h"
#include "model/placement_rules.h"
#include "propagation/pass.h"

enum { ORDERS_KEPT = 8 }; /* by each member */

static const VictimRank lowest = {.priority = INT64_MIN}, beyond_all = {.priority = INT64_MAX};

VictimRank victim_rank_of(const Binding *binding)
{
    bool has_run = binding->status.started_at != NO_TIME && !binding->status.interrupted;
    return (VictimRank){binding_priority(binding),
                        has_run ? binding->status.started_at : binding->schedule.placed_at,
                        binding->spec.turn.time, binding->spec.turn.order};
}

int victim_rank_compare(const VictimRank *a, const VictimRank *b)
{
    if (a->priority != b->priority)
        return a->priority < b->priority ? -1 : 1;
    if (a->start != b->start)
        return a->start > b->start ? -1 : 1;
    if (a->arrival != b->arrival)
        return a->arrival > b->arrival ? -1 : 1;
    return (a->order < b->order) - (a->order > b->order);
}

void victim_index_note_rank(Engine *engine, const Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        if (member_of(engine, work->cluster)->node_orders)
            FOR_EACH_POD (pod, work)
                if (pod->bound && pod->node)
                    node_table_record(work->cluster->table, pod_change(pod, 0));
}

typedef struct {
    Node *node;
    VictimRank opens_at;  /* no room opens on the node while all from here up stay */
    GSequenceIter *place; /* NULL if none ever does */
    uint64_t as_of;       /* in the cluster's journal */
} RankedNode;

/* A member's nodes, in the order in which room for one shape opens on them. */
typedef struct {
    const Shape *shape;
    uint64_t epoch, seen;
    RankedNode *nodes; /* by node */
    GSequence *sequence;
} NodeOrder;

static void node_order_free(void *data)
{
    NodeOrder *order = data;
    g_sequence_free(order->sequence);
    g_free(order->nodes);
    g_free(order);
}

static int by_opening(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
    return victim_rank_compare(&((const RankedNode *)a)->opens_at,
                               &((const RankedNode *)b)->opens_at);
}

/* Room that is reserved, or is being vacated, may be had before any victim goes. */
static VictimRank rank_of_pod(const Pod *pod)
{
    return pod->state == POD_RUNNING ? victim_rank_of(pod->work->binding) : lowest;
}

static int by_rank(const void *left, const void *right)
{
    VictimRank a = rank_of_pod(*(Pod *const *)left), b = rank_of_pod(*(Pod *const *)right);
    return victim_rank_compare(&a, &b);
}

static void rank_node(NodeOrder *order, Member *member, Node *node, GPtrArray *scratch)
{
    RankedNode *ranked = &order->nodes[node->index];
    uint64_t now = member->cluster->table->changes;
    if (ranked->node && ranked->as_of == now)
        return;
    if (ranked->place)
        g_sequence_remove(ranked->place);
    *ranked = (RankedNode){.node = node, .as_of = now};

    g_ptr_array_set_size(scratch, 0);
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        g_ptr_array_add(scratch, pod);
    g_ptr_array_sort(scratch, by_rank);
    size_t exits = node_scheduler_exits_needed(member->scheduler, order->shape, node, scratch);
    if (exits > scratch->len)
        return;
    ranked->opens_at = exits ? rank_of_pod(scratch->pdata[exits - 1]) : lowest;
    ranked->place = g_sequence_insert_sorted(order->sequence, ranked, by_opening, NULL);
}

/* Takes it out of the member's list; NULL if there is none that can be brought up to date. */
static NodeOrder *take_kept_order(Member *member, const Shape *shape)
{
    const NodeTable *table = member->cluster->table;
    for (guint i = 0; i < member->node_orders->len; i++) {
        const NodeOrder *order = member->node_orders->pdata[i];
        if (order->shape != shape)
            continue;
        if (order->epoch == table->epoch && node_table_remembers(table, order->seen))
            return g_ptr_array_steal_index(member->node_orders, i);
        g_ptr_array_remove_index(member->node_orders, i);
        break;
    }
    return NULL;
}

static NodeOrder *node_order_for(Member *member, const Shape *shape)
{
    Node *const *nodes = cluster_nodes(member->cluster);
    const NodeTable *table = member->cluster->table;
    if (!member->node_orders)
        member->node_orders = g_ptr_array_new_with_free_func(node_order_free);
    g_autoptr(GPtrArray) scratch = g_ptr_array_new();
    NodeOrder *order = take_kept_order(member, shape);
    if (!order) {
        order = g_new(NodeOrder, 1);
        *order = (NodeOrder){shape, table->epoch, table->changes,
                             g_new0(RankedNode, member->cluster->node_count), g_sequence_new(NULL)};
        for (size_t i = 0; i < member->cluster->node_count; i++)
            rank_node(order, member, nodes[i], scratch);
    }
    for (; order->seen < table->changes; order->seen++)
        rank_node(order, member, node_table_change(table, order->seen)->node, scratch);
    if (member->node_orders->len == ORDERS_KEPT)
        g_ptr_array_remove_index(member->node_orders, 0);
    g_ptr_array_add(member->node_orders, order);
    return order;
}

struct VictimIndex {
    Engine *engine;
    GSequence **orders; /* by cluster id; NULL for a member that has no nodes to offer */
    VictimRank cut, highest;
    int32_t replicas;
    GHashTable *listed;
};

/* Estimates that are not exact, and choices that go by estimates, can turn on any pod's exit. */
static bool placement_only_gains(const Engine *engine, const Binding *binding)
{
    if (binding_has_schedule(binding))
        return false;
    if (!binding->spec.placement)
        return true;
    const PlacementRules *rules = binding->spec.placement->rules;
    return rules->spread.count == 0 &&
           (binding_counts_room(binding) ? binding_is_promised_room(engine, binding)
                                         : rules->terms.count == 0);
}

static bool nodes_stand_alone(const Asker *asker, Cluster *cluster)
{
    if (cluster->node_count == 0)
        return cluster->table->bound == 0 && !cluster_is_summary_only(cluster);
    return node_scheduler_is_local(member_of(asker->engine, cluster)->scheduler,
                                   asker_shape(asker, 0, cluster));
}

VictimIndex *victim_index_new(const Asker *asker, int64_t top)
{
    Engine *engine = asker->engine;
    const Binding *binding = asker->binding;
    if (engine->options.reference || binding->set_count > 1 ||
        !placement_only_gains(engine, binding))
        return NULL;
    FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters)
        if (cluster_is_up(cluster) && !nodes_stand_alone(asker, cluster))
            return NULL;
    VictimIndex *index = g_new(VictimIndex, 1);
    *index = (VictimIndex){.engine = engine,
                           .orders = g_new0(GSequence *, engine->fleet.members->len),
                           .cut = lowest,
                           .highest = {top, INT64_MIN, INT64_MIN, 0},
                           .replicas = MAX(binding->schedule.replicas, 1),
                           .listed = g_hash_table_new(NULL, NULL)};
    FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters) {
        if (!cluster_is_up(cluster) || cluster->node_count == 0)
            continue;
        const Shape *shape = asker_shape(asker, 0, cluster);
        index->orders[cluster->id] = node_order_for(member_of(engine, cluster), shape)->sequence;
    }
    return index;
}

void victim_index_free(VictimIndex *index)
{
    g_hash_table_unref(index->listed);
    g_free(index->orders);
    g_free(index);
}

static const RankedNode *ranked_at(GSequenceIter *place)
{
    return g_sequence_iter_is_end(place) ? NULL : g_sequence_get(place);
}

/* Doubles the nodes that are taken, leaving out of the count those that are open anyway. */
static VictimRank next_cut(const VictimIndex *index, GSequence *order)
{
    if (!order)
        return beyond_all;
    RankedNode open = {.opens_at = lowest}, last = {.opens_at = index->cut};
    int64_t skipped =
        g_sequence_iter_get_position(g_sequence_search(order, &open, by_opening, NULL));
    int64_t taken = g_sequence_iter_get_position(g_sequence_search(order, &last, by_opening, NULL));
    int64_t position = taken + MAX(taken - skipped, index->replicas) - 1;
    const RankedNode *ranked =
        ranked_at(g_sequence_get_iter_at_pos(order, (int)MIN(position, INT32_MAX)));
    return ranked ? ranked->opens_at : beyond_all;
}

static void list_bindings_on(VictimIndex *index, const Node *node, GPtrArray *added)
{
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node) {
        VictimRank rank = rank_of_pod(pod);
        if (pod->state == POD_RUNNING && victim_rank_compare(&rank, &index->cut) <= 0 &&
            g_hash_table_add(index->listed, pod->work->binding))
            g_ptr_array_add(added, pod->work->binding);
    }
}

bool victim_index_extend(VictimIndex *index, const Cluster *cluster, GPtrArray *added)
{
    if (victim_rank_compare(&index->cut, &index->highest) >= 0)
        return false;
    index->cut = next_cut(index, index->orders[cluster->id]);
    if (victim_rank_compare(&index->cut, &index->highest) > 0)
        index->cut = index->highest;
    for (guint id = 0; id < index->engine->fleet.members->len; id++) {
        if (!index->orders[id])
            continue;
        GSequenceIter *place = g_sequence_get_begin_iter(index->orders[id]);
        for (const RankedNode *ranked; (ranked = ranked_at(place)) &&
                                       victim_rank_compare(&ranked->opens_at, &index->cut) <= 0;
             place = g_sequence_iter_next(place))
            list_bindings_on(index, ranked->node, added);
    }
    return true;
}
