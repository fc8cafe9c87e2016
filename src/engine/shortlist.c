#include "engine/shortlist.h"

#include "engine/members.h"
#include "engine/placing.h"
#include "engine/shapes.h"
#include "model/node_table.h"
#include "model/placement_rules.h"

enum { LADDERS_KEPT = 8 }; /* by each member */

static const Standing lowest = {.priority = INT64_MIN}, beyond_all = {.priority = INT64_MAX};

Standing standing_of(const Binding *binding)
{
    bool has_run = binding->started_at != NO_TIME && !binding->interrupted;
    return (Standing){binding_priority(binding), has_run ? binding->started_at : binding->placed_at,
                      binding->turn.time, binding->turn.order};
}

int standing_compare(const Standing *a, const Standing *b)
{
    if (a->priority != b->priority)
        return a->priority < b->priority ? -1 : 1;
    if (a->start != b->start)
        return a->start > b->start ? -1 : 1;
    if (a->arrival != b->arrival)
        return a->arrival > b->arrival ? -1 : 1;
    return (a->order < b->order) - (a->order > b->order);
}

void shortlist_note_standing(Engine *engine, const Binding *binding)
{
    FOR_EACH_SHARE (share, binding)
        if (member_of(engine, share->cluster)->ladders)
            FOR_EACH_POD (pod, share)
                if (pod->bound && pod->node)
                    node_table_record(share->cluster->table, pod_change(pod, 0));
}

typedef struct {
    Node *node;
    Standing opens_at;    /* no room opens on the node while all from here up stay */
    GSequenceIter *place; /* NULL if none ever does */
    uint64_t as_of;       /* in the cluster's journal */
} Rung;

/* A member's nodes, in the order in which room for one shape opens on them. */
typedef struct {
    const Shape *shape;
    uint64_t epoch, seen;
    Rung *rungs; /* by node */
    GSequence *order;
} Ladder;

static void ladder_free(void *data)
{
    Ladder *ladder = data;
    g_sequence_free(ladder->order);
    g_free(ladder->rungs);
    g_free(ladder);
}

static int by_opening(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
    return standing_compare(&((const Rung *)a)->opens_at, &((const Rung *)b)->opens_at);
}

/* Room that is reserved, or is being vacated, may be had before any victim goes. */
static Standing standing_of_pod(const Pod *pod)
{
    return pod->state == POD_RUNNING ? standing_of(pod->share->binding) : lowest;
}

static int by_standing(const void *left, const void *right)
{
    Standing a = standing_of_pod(*(Pod *const *)left), b = standing_of_pod(*(Pod *const *)right);
    return standing_compare(&a, &b);
}

static void place_rung(Ladder *ladder, Member *member, Node *node, GPtrArray *scratch)
{
    Rung *rung = &ladder->rungs[node->index];
    uint64_t now = member->cluster->table->changes;
    if (rung->node && rung->as_of == now)
        return;
    if (rung->place)
        g_sequence_remove(rung->place);
    *rung = (Rung){.node = node, .as_of = now};

    g_ptr_array_set_size(scratch, 0);
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        g_ptr_array_add(scratch, pod);
    g_ptr_array_sort(scratch, by_standing);
    size_t exits = node_scheduler_exits_needed(member->scheduler, ladder->shape, node, scratch);
    if (exits > scratch->len)
        return;
    rung->opens_at = exits ? standing_of_pod(scratch->pdata[exits - 1]) : lowest;
    rung->place = g_sequence_insert_sorted(ladder->order, rung, by_opening, NULL);
}

/* Takes it out of the member's list; NULL if there is none that can be brought up to date. */
static Ladder *take_kept_ladder(Member *member, const Shape *shape)
{
    const NodeTable *table = member->cluster->table;
    for (guint i = 0; i < member->ladders->len; i++) {
        const Ladder *ladder = member->ladders->pdata[i];
        if (ladder->shape != shape)
            continue;
        if (ladder->epoch == table->epoch && node_table_remembers(table, ladder->seen))
            return g_ptr_array_steal_index(member->ladders, i);
        g_ptr_array_remove_index(member->ladders, i);
        break;
    }
    return NULL;
}

static Ladder *ladder_for(Member *member, const Shape *shape)
{
    Node *const *nodes = cluster_nodes(member->cluster);
    const NodeTable *table = member->cluster->table;
    if (!member->ladders)
        member->ladders = g_ptr_array_new_with_free_func(ladder_free);
    g_autoptr(GPtrArray) scratch = g_ptr_array_new();
    Ladder *ladder = take_kept_ladder(member, shape);
    if (!ladder) {
        ladder = g_new(Ladder, 1);
        *ladder = (Ladder){shape, table->epoch, table->changes,
                           g_new0(Rung, member->cluster->node_count), g_sequence_new(NULL)};
        for (size_t i = 0; i < member->cluster->node_count; i++)
            place_rung(ladder, member, nodes[i], scratch);
    }
    for (; ladder->seen < table->changes; ladder->seen++)
        place_rung(ladder, member, node_table_change(table, ladder->seen)->node, scratch);
    if (member->ladders->len == LADDERS_KEPT)
        g_ptr_array_remove_index(member->ladders, 0);
    g_ptr_array_add(member->ladders, ladder);
    return ladder;
}

struct Shortlist {
    Engine *engine;
    GSequence **orders; /* by cluster id; NULL for a member that has no nodes to offer */
    Standing cut, highest;
    int32_t replicas;
    GHashTable *listed;
};

/* Estimates that are not exact, and choices that go by estimates, can turn on any pod's exit. */
static bool placement_only_gains(const Engine *engine, const Binding *binding)
{
    if (binding->placed || binding->tentative)
        return false;
    if (!binding->placement)
        return true;
    const PlacementRules *rules = binding->placement->rules;
    return rules->spread.count == 0 &&
           (placing_counts_room(binding) ? placing_promises_room(engine, binding)
                                         : rules->terms.count == 0);
}

static bool nodes_stand_alone(Engine *engine, Binding *binding, Cluster *cluster)
{
    if (cluster->node_count == 0)
        return cluster->table->bound == 0 && !cluster_is_summary_only(cluster);
    return node_scheduler_is_local(member_of(engine, cluster)->scheduler,
                                   binding_shape_in(engine, binding, cluster));
}

Shortlist *shortlist_new(Engine *engine, Binding *binding, int64_t top)
{
    if (engine->options.reference || !placement_only_gains(engine, binding))
        return NULL;
    FOR_EACH_IN (Cluster, cluster, engine->clusters)
        if (cluster_is_up(cluster) && !nodes_stand_alone(engine, binding, cluster))
            return NULL;
    Shortlist *shortlist = g_new(Shortlist, 1);
    *shortlist = (Shortlist){.engine = engine,
                             .orders = g_new0(GSequence *, engine->members->len),
                             .cut = lowest,
                             .highest = {top, INT64_MIN, INT64_MIN, 0},
                             .replicas = MAX(binding->replicas, 1),
                             .listed = g_hash_table_new(NULL, NULL)};
    FOR_EACH_IN (Cluster, cluster, engine->clusters) {
        if (!cluster_is_up(cluster) || cluster->node_count == 0)
            continue;
        const Shape *shape = binding_shape_in(engine, binding, cluster);
        shortlist->orders[cluster->id] = ladder_for(member_of(engine, cluster), shape)->order;
    }
    return shortlist;
}

void shortlist_free(Shortlist *shortlist)
{
    g_hash_table_unref(shortlist->listed);
    g_free(shortlist->orders);
    g_free(shortlist);
}

static const Rung *rung_at(GSequenceIter *place)
{
    return g_sequence_iter_is_end(place) ? NULL : g_sequence_get(place);
}

/* Doubles the nodes that are taken, leaving out of the count those that are open anyway. */
static Standing next_cut(const Shortlist *shortlist, GSequence *order)
{
    if (!order)
        return beyond_all;
    Rung open = {.opens_at = lowest}, last = {.opens_at = shortlist->cut};
    int64_t skipped =
        g_sequence_iter_get_position(g_sequence_search(order, &open, by_opening, NULL));
    int64_t taken = g_sequence_iter_get_position(g_sequence_search(order, &last, by_opening, NULL));
    int64_t position = taken + MAX(taken - skipped, shortlist->replicas) - 1;
    const Rung *rung = rung_at(g_sequence_get_iter_at_pos(order, (int)MIN(position, INT32_MAX)));
    return rung ? rung->opens_at : beyond_all;
}

static void list_tenants_of(Shortlist *shortlist, const Node *node, GPtrArray *added)
{
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node) {
        Standing standing = standing_of_pod(pod);
        if (pod->state == POD_RUNNING && standing_compare(&standing, &shortlist->cut) <= 0 &&
            g_hash_table_add(shortlist->listed, pod->share->binding))
            g_ptr_array_add(added, pod->share->binding);
    }
}

bool shortlist_extend(Shortlist *shortlist, const Cluster *cluster, GPtrArray *added)
{
    if (standing_compare(&shortlist->cut, &shortlist->highest) >= 0)
        return false;
    shortlist->cut = next_cut(shortlist, shortlist->orders[cluster->id]);
    if (standing_compare(&shortlist->cut, &shortlist->highest) > 0)
        shortlist->cut = shortlist->highest;
    for (guint id = 0; id < shortlist->engine->members->len; id++) {
        if (!shortlist->orders[id])
            continue;
        GSequenceIter *place = g_sequence_get_begin_iter(shortlist->orders[id]);
        for (const Rung *rung;
             (rung = rung_at(place)) && standing_compare(&rung->opens_at, &shortlist->cut) <= 0;
             place = g_sequence_iter_next(place))
            list_tenants_of(shortlist, rung->node, added);
    }
    return true;
}
