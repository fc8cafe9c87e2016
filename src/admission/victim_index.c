#include "admission/victim_index.h"

#include "model/node_table.h"
#include "model/placement_rules.h"
#include "propagation/pass.h"
#include "state/room_index.h"
#include "util/numbers.h"

/* The search of one member's nodes. */
typedef struct {
    const Cluster *cluster;
    RoomIndex *nodes;
    RoomGain next;
    int64_t room, gained; /* pods, up to the cut; and those of them for which a binding must go */
} MemberSearch;

struct VictimIndex {
    MemberSearch *members;
    size_t member_count;
    int64_t replicas, top;
    VictimRank cut;
    bool has_listed;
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
    return node_scheduler_only_gains_by_node(member_of(asker->engine, cluster)->scheduler,
                                             asker_shape(asker, 0, cluster));
}

static MemberSearch search_member(const Asker *asker, Cluster *cluster, int64_t top)
{
    const Shape *shape = asker_shape(asker, 0, cluster);
    FitPoint request;
    RoomKey key = room_key_of(shape->rules, shape->request, EXITS_OF_BINDINGS, &request);
    RoomIndex *nodes = room_index_for(asker->engine, cluster, &key, top);
    room_index_search(nodes, &request, top);
    return (MemberSearch){cluster, nodes, .next = room_index_next(nodes)};
}

VictimIndex *victim_index_new(const Asker *asker, int64_t top)
{
    Engine *engine = asker->engine;
    const Binding *binding = asker->binding;
    if (engine->options.reference || binding->is_indivisible ||
        !placement_only_gains(engine, binding))
        return NULL;
    FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters)
        if (cluster_is_up(cluster) && !nodes_stand_alone(asker, cluster))
            return NULL;
    VictimIndex *index = g_new(VictimIndex, 1);
    *index = (VictimIndex){.members = g_new(MemberSearch, engine->fleet.clusters->len),
                           .replicas = MAX(binding->schedule.replicas, 1),
                           .top = top,
                           .cut = last_rank_of(RANK_VACATING),
                           .open = g_ptr_array_new()};
    FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters)
        if (cluster_is_up(cluster) && cluster->node_count > 0)
            index->members[index->member_count++] = search_member(asker, cluster, top);
    return index;
}

void victim_index_free(VictimIndex *index)
{
    for (size_t i = 0; i < index->member_count; i++)
        room_index_skip_trial(index->members[i].nodes);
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

static void take_next(VictimIndex *index, MemberSearch *member)
{
    RoomGain gain = member->next;
    if (gain.is_first)
        g_ptr_array_add(index->open, (void *)gain.node);
    member->room += gain.pods;
    member->gained += gain.rank.at[0] > RANK_VACATING ? gain.pods : 0;
    member->next = room_index_next(member->nodes);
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

/* Where the index has promised too much, what has been gained so far is doubled. */
static int64_t pods_to_gain(const VictimIndex *index, const Cluster *cluster)
{
    int64_t room = 0, gained = 0;
    for (MemberSearch *each = index->members; each < index->members + index->member_count; each++) {
        room += is_among(each, cluster) ? each->room : 0;
        gained += is_among(each, cluster) ? each->gained : 0;
    }
    return room < index->replicas || !index->has_listed ? index->replicas - room
                                                        : greater(gained, 1);
}

static void raise_cut(VictimIndex *index, const Cluster *cluster)
{
    for (int64_t wanted = pods_to_gain(index, cluster); wanted > 0;) {
        MemberSearch *member = next_to_gain(index, cluster);
        if (!member) {
            index->cut = last_rank_of(index->top);
            return;
        }
        wanted -= member->next.pods;
        index->cut = member->next.rank;
        take_next(index, member);
    }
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
        LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
            if (victim_index_has_reached(index, victim_rank_of_pod(pod)))
                g_ptr_array_add(pods, pod);
    return true;
}
