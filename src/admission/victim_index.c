#include "admission/victim_index.h"

#include "model/node_table.h"
#include "model/placement_rules.h"
#include "propagation/pass.h"
#include "scheduler/node/packing.h"
#include "state/room_index.h"
#include "util/numbers.h"

/* The search of one member's nodes for one pod set. Those of a member lie together. */
typedef struct {
    const Cluster *cluster;
    RoomIndex *nodes;
    RoomSearch search;
    RoomGain next;
    int64_t wanted;        /* the pods of an indivisible binding's set */
    int64_t nodes_to_open; /* before it needs no more: see nodes_that_suffice() */
    int64_t room, gained;  /* pods, up to the cut; and those of them for which a binding must go */
} MemberSearch;

struct VictimIndex {
    MemberSearch *members;
    size_t member_count;
    int64_t replicas; /* to be divided; 0 if it is indivisible */
    int64_t top;
    VictimRank cut;
    VictimRank sufficed; /* the highest at which a search has ended early */
    bool has_listed, has_sufficed;
    GPtrArray *open; /* Node */
};

static VictimRank last_rank_of(int64_t priority)
{
    return (VictimRank){{priority, INT64_MAX, INT64_MAX, INT64_MAX}};
}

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
    FOR_EACH_SET (set, asker->binding)
        if (!node_scheduler_only_gains_by_node(member_of(asker->engine, cluster)->scheduler,
                                               asker_shape(asker, set, cluster)))
            return false;
    Component storage[MOST_POD_SETS];
    return asker->binding->set_count == 1 ||
           packing_applies(cluster, components_of_copy(asker, cluster, storage));
}

/* With room on a node for each pod of the binding, a set fits wherever the others go. Whoever would
 * free more for it is spared, so its search can end there. That takes gains that are certain. */
static int64_t nodes_that_suffice(const Asker *asker, Cluster *cluster, const Shape *shape,
                                  const RoomIndex *nodes)
{
    bool is_certain = asker->binding->set_count > 1 && !admission_queue_of(asker->binding) &&
                      room_index_heeds_rules(nodes) && shape->request.count <= ROOM_RESOURCES &&
                      shape->ports.count == 0 && !cluster->nominees.first &&
                      cluster->table->affinity_residents == 0;
    if (!is_certain)
        return INT64_MAX;
    int64_t pods = 0;
    FOR_EACH_SET (set, asker->binding)
        pods += room_wanted_by_copy(asker, cluster, set);
    return pods;
}

static void search_for_set(VictimIndex *index, const Asker *asker, Cluster *cluster, unsigned set)
{
    const Shape *shape = asker_shape(asker, set, cluster);
    FitPoint request;
    RoomKey key = room_key_of(shape->rules, shape->request, EXITS_OF_BINDINGS, &request);
    MemberSearch *member = &index->members[index->member_count++];
    *member =
        (MemberSearch){cluster, .nodes = room_index_for(asker->engine, cluster, &key, index->top)};
    if (asker->binding->is_indivisible)
        member->wanted = room_wanted_by_copy(asker, cluster, set);
    member->nodes_to_open = nodes_that_suffice(asker, cluster, shape, member->nodes);
    member->search = room_search_begin(member->nodes, &request, index->top);
    member->next = room_search_next(&member->search);
}

/* A set that is plentiful stays so as pods leave, and needs no victim. */
static void search_member(VictimIndex *index, const Asker *asker, Cluster *cluster)
{
    Component storage[MOST_POD_SETS];
    SetMask scarce = asker->binding->set_count == 1
                         ? 1
                         : packing_scarce_sets(member_of(asker->engine, cluster)->scheduler,
                                               components_of_copy(asker, cluster, storage));
    FOR_EACH_SET (set, asker->binding)
        if (set_mask_has(scarce, set))
            search_for_set(index, asker, cluster, set);
}

VictimIndex *victim_index_new(const Asker *asker, int64_t top)
{
    Engine *engine = asker->engine;
    const Binding *binding = asker->binding;
    if (engine->options.reference || !placement_only_gains(engine, binding))
        return NULL;
    FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters)
        if (cluster_is_up(cluster) && !nodes_stand_alone(asker, cluster))
            return NULL;
    VictimIndex *index = g_new(VictimIndex, 1);
    *index = (VictimIndex){
        .members = g_new(MemberSearch, (size_t)engine->fleet.clusters->len * binding->set_count),
        .replicas = binding->is_indivisible ? 0 : MAX(binding->schedule.replicas, 1),
        .top = top,
        .cut = last_rank_of(RANK_VACATING),
        .open = g_ptr_array_new()};
    FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters)
        if (cluster_is_up(cluster) && cluster->node_count > 0)
            search_member(index, asker, cluster);
    return index;
}

void victim_index_free(VictimIndex *index)
{
    for (size_t i = 0; i < index->member_count; i++) {
        room_search_end(&index->members[i].search);
        room_index_skip_trial(index->members[i].nodes);
    }
    g_ptr_array_unref(index->open);
    g_free(index->members);
    g_free(index);
}

bool victim_index_has_reached(const VictimIndex *index, VictimRank rank)
{
    return fit_turn_compare(&rank, &index->cut) <= 0;
}

void victim_index_lower_top(VictimIndex *index, int64_t top)
{
    index->top = MIN(index->top, top);
}

static bool is_among(const MemberSearch *member, const Cluster *cluster)
{
    return !cluster || member->cluster == cluster;
}

static bool has_next(const VictimIndex *index, const MemberSearch *member)
{
    return member->next.node && member->next.rank.at[0] <= index->top;
}

/* A reservation, and a victim that one counts on, may have to stay. */
static bool is_free_of_plans(const Node *node)
{
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        if (pod->reservation || pod->work->binding->admission.claimed_by)
            return false;
    return true;
}

/* Pods that are vacating have one rank, and which of them are needed is decided later. */
static void end_search(VictimIndex *index, MemberSearch *member, VictimRank rank)
{
    if (rank.at[0] == RANK_VACATING && member->next.rank.at[0] == RANK_VACATING)
        return;
    member->next.node = NULL;
    if (!index->has_sufficed || fit_turn_compare(&rank, &index->sufficed) > 0)
        index->sufficed = rank;
    index->has_sufficed = true;
}

static void take_next(VictimIndex *index, MemberSearch *member)
{
    RoomGain gain = member->next;
    if (gain.is_first)
        g_ptr_array_add(index->open, (void *)gain.node);
    member->room += gain.pods;
    member->gained += gain.rank.at[0] > RANK_VACATING ? gain.pods : 0;
    if (gain.is_first && member->nodes_to_open < INT64_MAX && is_free_of_plans(gain.node))
        member->nodes_to_open--;
    member->next = room_search_next(&member->search);
    if (member->nodes_to_open <= 0)
        end_search(index, member, gain.rank);
}

static MemberSearch *next_to_gain(const VictimIndex *index, const Cluster *cluster)
{
    MemberSearch *first = NULL;
    for (MemberSearch *each = index->members; each < index->members + index->member_count; each++)
        if (is_among(each, cluster) && has_next(index, each) &&
            (!first || fit_turn_compare(&each->next.rank, &first->next.rank) < 0))
            first = each;
    return first;
}

static void take_all_up_to_cut(VictimIndex *index)
{
    for (MemberSearch *each = index->members; each < index->members + index->member_count; each++)
        while (has_next(index, each) && fit_turn_compare(&each->next.rank, &index->cut) <= 0)
            take_next(index, each);
}

/* The fewest that some member lacks for all the sets. */
static int64_t pods_lacking_whole(const VictimIndex *index, const Cluster *cluster)
{
    const MemberSearch *end = index->members + index->member_count;
    int64_t least = INT32_MAX, lacking = 0;
    for (const MemberSearch *each = index->members; each < end; each++) {
        lacking += greater(each->wanted - each->room, 0);
        if (each + 1 < end && each[1].cluster == each->cluster)
            continue;
        least = is_among(each, cluster) ? MIN(least, lacking) : least;
        lacking = 0;
    }
    return least;
}

static int64_t pods_lacking(const VictimIndex *index, const Cluster *cluster)
{
    if (index->replicas == 0)
        return pods_lacking_whole(index, cluster);
    int64_t lacking = index->replicas;
    for (MemberSearch *each = index->members; each < index->members + index->member_count; each++)
        lacking -= is_among(each, cluster) ? each->room : 0;
    return lacking;
}

static int64_t pods_gained(const VictimIndex *index, const Cluster *cluster)
{
    int64_t gained = 0;
    for (MemberSearch *each = index->members; each < index->members + index->member_count; each++)
        gained += is_among(each, cluster) ? each->gained : 0;
    return gained;
}

/* False if they have run out. */
static bool gain_pods(VictimIndex *index, const Cluster *cluster, int64_t wanted)
{
    while (wanted > 0) {
        MemberSearch *member = next_to_gain(index, cluster);
        if (!member) {
            index->cut = last_rank_of(index->top);
            return false;
        }
        wanted -= member->next.pods;
        index->cut = member->next.rank;
        take_next(index, member);
    }
    return true;
}

/* Where the index has promised too much, what has been gained so far is doubled. */
static void raise_cut(VictimIndex *index, const Cluster *cluster)
{
    int64_t lacking = pods_lacking(index, cluster);
    if (lacking <= 0 && index->has_listed)
        gain_pods(index, cluster, greater(pods_gained(index, cluster), 1));
    while (lacking > 0 && gain_pods(index, cluster, lacking))
        lacking = pods_lacking(index, cluster);
}

static void list_pods_on(const Node *node, const VictimRank *last, GPtrArray *pods)
{
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node) {
        VictimRank rank = victim_rank_of_pod(pod);
        if (fit_turn_compare(&rank, last) <= 0)
            g_ptr_array_add(pods, pod);
    }
}

static void list_neighbours_of(const VictimIndex *index, const Binding *binding, GHashTable *seen,
                               GPtrArray *pods)
{
    if (!binding || !g_hash_table_add(seen, (void *)binding))
        return;
    FOR_EACH_WORK (work, binding)
        FOR_EACH_POD (pod, work)
            if (pod->bound && pod->node)
                list_pods_on(pod->node, &index->sufficed, pods);
    if (binding->admission.reservation)
        FOR_EACH_IN (const Pod, room, binding->admission.reservation->room)
            if (room->node)
                list_pods_on(room->node, &index->sufficed, pods);
    list_neighbours_of(index, binding->admission.claimed_by, seen, pods);
}

/* A victim that goes for one set also leaves its other nodes. Together with a cheap neighbour
 * there, it may make room for a set whose search has ended. */
static void list_neighbours(const VictimIndex *index, GPtrArray *pods)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < pods->len; i++)
        list_neighbours_of(index, ((const Pod *)pods->pdata[i])->work->binding, seen, pods);
}

bool victim_index_extend(VictimIndex *index, const Cluster *cluster, GPtrArray *pods)
{
    const VictimRank highest = last_rank_of(index->top);
    if (index->has_listed && fit_turn_compare(&index->cut, &highest) >= 0)
        return false;
    take_all_up_to_cut(index);
    raise_cut(index, cluster);
    take_all_up_to_cut(index);
    index->has_listed = true;
    FOR_EACH_IN (const Node, node, index->open)
        list_pods_on(node, &index->cut, pods);
    if (index->has_sufficed)
        list_neighbours(index, pods);
    return true;
}
