#include "propagation/prospect.h"

#include "propagation/pass.h"
#include "scheduler/cluster/estimate.h"
#include "state/room_index.h"
#include "state/workload_ops.h"
#include "util/numbers.h"

#include <string.h>

BEGIN_SHARED
struct ProspectKey {
    RoomKey room;
    const Placement *placement; /* whose filters name its members; NULL: `home`, or else all */
    ApiKind api;
    Cluster *home;
    int32_t estimator;      /* by which the room is counted */
    int16_t summary_agrees; /* Karmada adds up the same request */
    int16_t is_whole;       /* one member must have all the room */
};
END_SHARED

typedef struct {
    Cluster *cluster;
    RoomIndex *nodes; /* or NULL */
    bool by_summary;  /* with neither, it has no bound */
} MemberRoom;

static bool has_pods(const Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        if (work_counts(work).active > 0)
            return true;
    return false;
}

/* 0 if that is not known. */
static int64_t replicas_to_fit(const Binding *binding, bool needs_nodes)
{
    int64_t asked = binding_replicas_asked(binding);
    if (binding_is_placed(binding) && binding_counts_room(binding) && !binding_is_fresh(binding))
        return asked - binding_assigned_replicas(binding);
    bool starts_afresh = !binding_has_schedule(binding) && !has_pods(binding);
    return starts_afresh && (needs_nodes || binding_counts_room(binding)) ? asked : 0;
}

static bool summary_agrees(const Shape *shape)
{
    FOR_EACH (amount, shape->request)
        if (amount->resource != SYM_PODS &&
            amounts_get(shape->summary_request, amount->resource) != amount->value)
            return false;
    return true;
}

/* Lowers the need to what this member's pods ask for. False if they do without one of its
 * resources, or go by another scheduler. */
static bool allow_for_shape(ProspectKey *key, const Shape *shape, FitPoint *need)
{
    RoomKey own = room_key_of(shape->rules, (Amounts){0}, EXITS_NONE, &(FitPoint){0});
    if (memcmp(&own.rules, &key->room.rules, sizeof own.rules) != 0)
        room_key_drop_rules(&key->room);
    for (size_t i = 0; i < ROOM_RESOURCES && key->room.resources[i]; i++) {
        need->at[i] = lesser(need->at[i], amounts_get(shape->request, key->room.resources[i]));
        if (need->at[i] == 0)
            return false;
    }
    key->summary_agrees &= summary_agrees(shape);
    return own.rules.scheduler_name == key->room.rules.scheduler_name;
}

/* Overrides, and members' own defaults, give the pods another shape in each member. */
static bool describe_pods(const Asker *asker, unsigned set, ProspectKey *key, Exits exits,
                          FitPoint *need)
{
    const GPtrArray *clusters = asker->engine->fleet.clusters;
    const Cluster *first = key->home ? key->home : clusters->len ? clusters->pdata[0] : NULL;
    const Shape *shape = asker_shape(asker, set, first);
    key->room = room_key_of(shape->rules, shape->request, exits, need);
    key->summary_agrees = summary_agrees(shape);
    for (guint i = 1; !key->home && i < clusters->len; i++) {
        const Shape *other = asker_shape(asker, set, clusters->pdata[i]);
        if (other != shape && !allow_for_shape(key, other, need))
            return false;
    }
    return true;
}

/* The fewest that a member would have to take. */
static int64_t pods_of_copy(const Asker *asker, unsigned set)
{
    int64_t least = INT32_MAX;
    FOR_EACH_IN (Cluster, cluster, asker->engine->fleet.clusters) {
        least = lesser(least, room_wanted_by_copy(asker, cluster, set));
        if (asker->binding->spec.overrides.count == 0)
            break;
    }
    return least;
}

const ProspectKey *prospect_key_of_set(const Asker *asker, unsigned set, bool needs_nodes,
                                       FitPoint *need)
{
    Engine *engine = asker->engine;
    const Binding *binding = asker->binding;
    const BindingSpec *spec = &binding->spec;
    if (engine->options.reference || !spec->workload || spec->ops->per_node ||
        binding_is_held(binding) || binding_has_pause(binding))
        return NULL;
    /* An override may lower the count of pods, or fail, and then fewer nodes are needed. */
    needs_nodes &= !binding_is_placed(binding) && spec->overrides.count == 0;
    Estimator estimator = needs_nodes ? ESTIMATOR_EXACT : engine->scenario->estimator;
    Exits exits = binding_may_preempt(engine, binding) ? EXITS_OF_BINDINGS : EXITS_NONE;
    int64_t pods = replicas_to_fit(binding, needs_nodes);
    /* Each copy of a Duplicated binding has its own work left. */
    if (pods > 0 && binding->is_indivisible)
        pods = binding_is_duplicated(binding) && binding->progress.succeeded > 0
                   ? 0
                   : pods_of_copy(asker, set);
    if (pods <= 0 || (estimator == ESTIMATOR_GENERAL && exits != EXITS_NONE))
        return NULL;

    /* The filters treat the members that a placed binding has, or is leaving, in their own way. */
    ProspectKey key = {.placement = binding_is_placed(binding) ? NULL : spec->placement,
                       .api = binding_workload_api(binding),
                       .home = spec->placement ? NULL : spec->home,
                       .estimator = estimator,
                       .summary_agrees = true,
                       .is_whole = binding->is_indivisible};
    if (estimator != ESTIMATOR_EXACT)
        key.room = room_key_of_claim(asker_shape(asker, set, NULL), exits, need);
    else if (!describe_pods(asker, set, &key, exits, need))
        return NULL;
    need->at[NEED_PODS] = pods;
    return POOL_SHARE(engine->pool, &key);
}

static int32_t note_member(Cluster *cluster, G_GNUC_UNUSED int32_t enough, void *members)
{
    g_array_append_vals(members, &(MemberRoom){.cluster = cluster}, 1);
    return 0;
}

/* A pass that finds no room anywhere has asked every member that could have taken a replica. */
static void find_members(Engine *engine, const ProspectKey *key, GArray *members)
{
    if (key->placement && placement_counts_room(key->placement)) {
        ClusterRequest request = {.placement = key->placement,
                                  .api = key->api,
                                  .replicas = 1,
                                  .is_workload = true,
                                  .estimate = note_member,
                                  .context = members};
        cluster_scheduler_pass(engine->propagation.scheduler, &request);
    } else if (key->home) {
        note_member(key->home, 0, members);
    } else {
        FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters)
            note_member(cluster, 0, members);
    }
}

static void find_room(Engine *engine, const ProspectKey *key, int64_t top, MemberRoom *member)
{
    Cluster *cluster = member->cluster;
    /* Victims give room back to a summary, which does not tell how much. */
    member->by_summary = top == RANK_FREE && key->summary_agrees &&
                         (key->estimator != ESTIMATOR_EXACT || cluster_is_summary_only(cluster));
    if (key->estimator != ESTIMATOR_GENERAL && !cluster_is_summary_only(cluster))
        member->nodes = room_index_for(engine, cluster, &key->room, top);
}

/* Only one with someone to evict may have the room that is being vacated. */
static int64_t top_to_take(const Prospect *prospect, int64_t priority)
{
    bool evicts = prospect->key->room.exits != EXITS_NONE &&
                  by_priority_has_below(prospect->engine->by_priority, priority);
    return evicts ? priority - 1 : RANK_FREE;
}

Prospect prospect_of(Engine *engine, const ProspectKey *key, int32_t priority)
{
    if (!key)
        return (Prospect){0};
    Prospect prospect = {engine, key, g_array_new(FALSE, FALSE, sizeof(MemberRoom))};
    find_members(engine, key, prospect.members);
    for (guint i = prospect.members->len; i-- > 0;) {
        MemberRoom *member = &g_array_index(prospect.members, MemberRoom, i);
        if (key->estimator == ESTIMATOR_EXACT && !cluster_is_up(member->cluster))
            g_array_remove_index_fast(prospect.members, i);
        else
            find_room(engine, key, top_to_take(&prospect, priority), member);
    }
    return prospect;
}

void prospect_clear(Prospect *prospect)
{
    g_clear_pointer(&prospect->members, g_array_unref);
}

static int64_t room_by_summary(const RoomKey *key, const Cluster *cluster, const FitPoint *need)
{
    Amount request[ROOM_RESOURCES];
    return estimate_at_most(cluster, room_request_at(key, need, false, request));
}

int64_t prospect_room(const Prospect *prospect, const FitPoint *need, int32_t priority)
{
    int64_t top = top_to_take(prospect, priority);
    int64_t wanted = need->at[NEED_PODS], found = 0;
    bool is_whole = prospect->key->is_whole;
    for (guint i = 0; i < prospect->members->len && found < wanted; i++) {
        const MemberRoom *member = &g_array_index(prospect->members, MemberRoom, i);
        int64_t room = is_whole ? wanted : wanted - found;
        if (member->by_summary)
            room = lesser(room, room_by_summary(&prospect->key->room, member->cluster, need));
        if (member->nodes)
            room = lesser(room, room_index_count(member->nodes, need, top, room));
        found = is_whole ? MAX(found, room) : found + room;
    }
    return found;
}

double prospect_share_of_pod(const Engine *engine, const ProspectKey *key, const FitPoint *need)
{
    double most = 0;
    for (size_t i = 0; i < ROOM_RESOURCES && key->room.resources[i]; i++) {
        double all = 1;
        FOR_EACH_IN (const Cluster, cluster, engine->fleet.clusters)
            all += (double)estimate_allocatable(cluster, key->room.resources[i]);
        most = MAX(most, (double)need->at[i] / all);
    }
    return most;
}

bool prospect_allows(const Prospect *prospect, const FitPoint *need, int32_t priority)
{
    return !prospect->key || prospect_room(prospect, need, priority) >= need->at[NEED_PODS];
}

/* Flavors add tolerations, and their labels replace those of the selector. */
static void add_flavor(Engine *engine, RoomKey *key, const RoomNeed *need)
{
    static const Toleration any = {.effects = EFFECTS_ALL, .seconds = NEVER};
    NodeRules *rules = &key->rules;
    ResourceFlavor flavor = quota_flavors_combined(engine->admission.quota,
                                                   (Labels){&(Label){SYM_PODS, need->flavor}, 1});
    if (!need->is_sole_flavor) {
        rules->node_selector = (Labels){0};
        rules->tolerations = (Tolerations){&any, 1};
    } else if (flavor.tolerations.count > 0) {
        g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Toleration));
        g_array_append_vals(all, rules->tolerations.at, rules->tolerations.count);
        g_array_append_vals(all, flavor.tolerations.at, flavor.tolerations.count);
        rules->tolerations =
            (Tolerations)LIST_SHARE(engine->pool, (Toleration *)all->data, all->len);
    }
    FOR_EACH (label, flavor.node_labels)
        rules->node_selector =
            labels_with(engine->pool, rules->node_selector, label->key, label->value);
}

bool prospect_lacks_room(const RoomNeed *need, void *engine)
{
    ProspectKey key = *(const ProspectKey *)need->room_key;
    if (need->may_take_peers && key.room.exits != EXITS_NONE)
        return false;
    if (key.room.judge != JUDGE_NONE)
        add_flavor(engine, &key.room, need);
    FitPoint point = {.at[NEED_PODS] = need->pods};
    for (size_t i = 0; i < ROOM_RESOURCES && key.room.resources[i]; i++)
        point.at[i] = greater(amounts_get(need->pod, key.room.resources[i]), 1);
    g_auto(Prospect) prospect = prospect_of(engine, &key, need->priority);
    return !prospect_allows(&prospect, &point, need->priority);
}
