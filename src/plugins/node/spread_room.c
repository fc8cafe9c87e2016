/* spread_room.c - counts how many pods PodTopologySpread's hard constraints let in, without placing
 * them. */
#include "plugins/node/pod_topology_spread.h"
#include "util/numbers.h"
#include "util/vector.h"

enum { MOST_LEVEL_COUNTS = 1 << 14 };

static bool counts_self(const Constraint *constraint)
{
    return constraint->selector && constraint->matches_self;
}

int64_t spread_room(const void *state, const Node *node)
{
    FOR_EACH (hard, ((const Spread *)state)->hard)
        if (counts_self(hard) ? !counter_domain(hard->domains, node) : !allows(hard, node))
            return 0;
    return UNLIMITED_ROOM;
}

/* The hard constraints that count the pods being placed. */
typedef struct {
    size_t count;
    const Constraint *wide;    /* any one of them */
    const Constraint *by_node; /* of just two: the other, if each node is its own domain */
} Growing;

static Growing growing_of(const Spread *spread)
{
    Growing growing = {0};
    FOR_EACH (hard, spread->hard) {
        if (!counts_self(hard))
            continue;
        growing.count++;
        if (hard->pods->domains->per_node && !growing.by_node)
            growing.by_node = hard;
        else
            growing.wide = hard;
    }
    if (!growing.wide)
        growing.wide = g_steal_pointer(&growing.by_node);
    return growing;
}

Coupling spread_coupling(const void *state)
{
    Growing growing = growing_of(state);
    if (growing.count <= 1)
        return growing.count ? COUPLING_COUNTED : COUPLING_FIXED;
    return growing.count == 2 && growing.by_node ? COUPLING_NESTED : COUPLING_DRY_RUN;
}

/* Whether pods could go to a node where they would not count. */
static bool has_uncounted_room(const Spread *spread, const Constraint *hard, const int32_t *rooms)
{
    const NodeSnapshot *snapshot = spread->pod_info->snapshot;
    for (size_t word = 0; word < snapshot->live.length; word++) {
        for (uint64_t left = snapshot->live.words[word] & ~hard->counted.words[word]; left;
             left &= left - 1) {
            size_t slot = word * NODES_IN_WORD + (size_t)__builtin_ctzll(left);
            if (rooms[slot] > 0 && has_keys(spread->hard, snapshot->nodes[slot]))
                return true;
        }
    }
    return false;
}

VECTORIZED static int64_t least_when_full(const bool *eligible, const int64_t *counts,
                                          const int64_t *free, size_t domains)
{
    const uint8_t *is_eligible = (const uint8_t *)eligible;
    int64_t least = INT64_MAX;
    for (size_t i = 1; i <= domains; i++) {
        int64_t full = (counts[i] + free[i]) | (((int64_t)is_eligible[i] - 1) & INT64_MAX);
        least = MIN(least, full);
    }
    return least;
}

static inline int64_t pods_up_to(int64_t ceiling, int64_t count, int64_t free)
{
    return lesser(greater(ceiling - count, 0), free);
}

VECTORIZED static int64_t all_pods_up_to(int64_t ceiling, const int64_t *counts,
                                         const int64_t *free, size_t domains)
{
    int64_t total = 0;
    for (size_t i = 1; i <= domains; i++)
        total += pods_up_to(ceiling, counts[i], free[i]);
    return total;
}

/* The emptiest domain can always take another pod until it is full. So in any order, placing ends
 * when each domain is full, or is maxSkew above the emptiest full one. */
static int64_t final_minimum(const Constraint *hard, const int64_t *free)
{
    return has_enough_domains(hard) ? least_when_full(hard->eligible, hard->pods->counts, free,
                                                      hard->pods->domains->count)
                                    : 0;
}

static int64_t total_within(const Constraint *hard, const int64_t *free)
{
    return all_pods_up_to(final_minimum(hard, free) + hard->rule->max_skew, hard->pods->counts,
                          free, hard->pods->domains->count);
}

/* How many more pods each domain of the wide constraint takes, if no node may pass a level. */
typedef struct {
    int64_t *free; /* by level, then by domain */
    size_t stride;
} Levels;

static int64_t *free_at(Levels levels, int64_t level)
{
    return levels.free + (size_t)level * levels.stride;
}

/* A node adds one pod at each level above its count, until it is full. */
static Levels levels_up_to(int64_t top, Growing growing, const int32_t *rooms, size_t node_count)
{
    const TopologyDomains *wide = growing.wide->pods->domains;
    const TopologyCounter *on_node = growing.by_node->pods;
    Levels levels = {g_new0(int64_t, (size_t)(top + 2) * (wide->count + 1)), wide->count + 1};
    for (size_t i = 0; i < node_count; i++) {
        int64_t count = on_node->counts[on_node->domains->of[i]];
        free_at(levels, lesser(count, top) + 1)[wide->of[i]]++;
        free_at(levels, lesser(count + rooms[i], top) + 1)[wide->of[i]]--;
    }
    for (int sums = 0; sums < 2; sums++) /* to what each level adds, and then to its total */
        for (size_t i = levels.stride; i < (size_t)(top + 1) * levels.stride; i++)
            levels.free[i] += levels.free[i - levels.stride];
    return levels;
}

/* Whether the wide constraint stops some domain at least `gap` pods short of `wanted`. */
static bool falls_short(const Constraint *wide, const int64_t *free, const int64_t *wanted,
                        int64_t gap)
{
    int64_t ceiling = final_minimum(wide, free) + wide->rule->max_skew;
    for (size_t i = 1; i <= wide->pods->domains->count; i++)
        if (pods_up_to(ceiling, wide->pods->counts[i], free[i]) + gap <= wanted[i])
            return true;
    return false;
}

/* If placing ends with the emptiest node at some level, each node had room up to maxSkew above
 * that, and the wide constraint gives the total. It can only end below `last` by leaving a node at
 * that level. Returns a negative number if that may happen, but need not. */
static int64_t total_by_levels(Growing growing, Levels levels, int64_t last)
{
    int64_t skew = growing.by_node->rule->max_skew;
    for (int64_t level = lesser(growing.by_node->least, last); level < last; level++) {
        const int64_t *free = free_at(levels, level + skew);
        if (falls_short(growing.wide, free, free_at(levels, level + 1), 1))
            return total_within(growing.wide, free);
        if (falls_short(growing.wide, free, free, lesser(skew, last - level)))
            return -1;
    }
    return total_within(growing.wide, free_at(levels, last + skew));
}

static int64_t nested_total(const Spread *spread, Growing growing, const int32_t *rooms)
{
    const Constraint *by_node = growing.by_node;
    g_autofree int64_t *free =
        pod_info_rooms_by_domain(spread->pod_info, by_node->pods->domains, rooms);
    int64_t last = final_minimum(by_node, free), top = last + by_node->rule->max_skew;
    if (top > MOST_LEVEL_COUNTS / (growing.wide->pods->domains->count + 1))
        return -1;
    Levels levels = levels_up_to(top, growing, rooms, spread->pod_info->snapshot->count);
    int64_t total = total_by_levels(growing, levels, last);
    g_free(levels.free);
    return total;
}

int64_t spread_total_room(const void *state, const int32_t *rooms)
{
    const Spread *spread = state;
    Growing growing = growing_of(spread);
    g_assert(growing.wide);
    if (has_uncounted_room(spread, growing.wide, rooms))
        return -1;
    if (growing.by_node)
        return has_uncounted_room(spread, growing.by_node, rooms)
                   ? -1
                   : nested_total(spread, growing, rooms);
    g_autofree int64_t *free =
        pod_info_rooms_by_domain(spread->pod_info, growing.wide->pods->domains, rooms);
    return total_within(growing.wide, free);
}
