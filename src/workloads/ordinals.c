/* ordinals.c - a tree that halves the ordinals again and again, and has counts for each part.
 * Ordinals may be far apart, so a part in which there has been no pod is left out. */
#include "workloads/ordinals.h"

#include "member/pod_index.h"

typedef struct Part {
    struct Part *halves[2];
    GSList *pods; /* if it is one ordinal */
    int32_t counts[ORDINAL_TRAITS];
} Part;

struct Ordinals {
    PodIndex index;
    Part *root;
    SetCounts layout; /* of a group; none for a StatefulSet */
    int64_t width;    /* of the root, from 0: a power of two */
};

static int32_t count_of(const Part *part, OrdinalTrait trait)
{
    return part ? part->counts[trait] : 0;
}

static void add_up_halves(Part *part)
{
    for (OrdinalTrait trait = 0; trait < ORDINAL_TRAITS; trait++)
        part->counts[trait] = count_of(part->halves[0], trait) + count_of(part->halves[1], trait);
}

static int newest_first(const void *a, const void *b)
{
    return ((const Pod *)a)->timer.order < ((const Pod *)b)->timer.order ? 1 : -1;
}

static void count_at_ordinal(Part *part, Pod *pod, int change)
{
    part->pods = change > 0 ? g_slist_insert_sorted(part->pods, pod, newest_first)
                            : g_slist_remove(part->pods, pod);
    int32_t *counts = part->counts;
    counts[ORDINAL_PODS] += change;
    counts[ORDINAL_ACTIVE_PODS] += pod_is_active(pod) ? change : 0;
    counts[ORDINAL_UNAVAILABLE_PODS] += pod->available ? 0 : change;
    counts[ORDINAL_OUTDATED_PODS] += pod->outdated && pod_is_active(pod) ? change : 0;
    const Pod *newest = part->pods ? part->pods->data : NULL;
    counts[ORDINAL_TAKEN] = newest != NULL;
    counts[ORDINAL_AVAILABLE] = newest && newest->available;
    counts[ORDINAL_UP_TO_DATE] = newest && newest->available && !newest->outdated;
    counts[ORDINAL_AMISS] = counts[ORDINAL_TAKEN] - counts[ORDINAL_UP_TO_DATE];
}

static int64_t pods_before_set(SetCounts layout, size_t set)
{
    int64_t pods = 0;
    for (size_t i = 0; i < set; i++)
        pods += layout.at[i];
    return pods;
}

OrdinalRange ordinals_of_group(SetCounts layout, int64_t group)
{
    int64_t size = pods_before_set(layout, layout.count);
    return (OrdinalRange){group * size, (group + 1) * size};
}

OrdinalRange ordinals_of_group_set(SetCounts layout, int64_t group, unsigned set)
{
    int64_t from = ordinals_of_group(layout, group).from + pods_before_set(layout, set);
    return (OrdinalRange){from, from + layout.at[set]};
}

/* A pod that has no place in any group comes last. */
static int64_t place_of(SetCounts layout, const Pod *pod)
{
    if (layout.count == 0)
        return pod->ordinal;
    int64_t each = layout.at[pod->set], last = ALL_ORDINALS.to - 1;
    if (each == 0)
        return last;
    OrdinalRange own = ordinals_of_group_set(layout, pod->ordinal / each, pod->set);
    return MIN(own.from + pod->ordinal % each, last);
}

static void count_in(Part **part, int64_t width, int64_t place, Pod *pod, int change)
{
    if (!*part)
        *part = g_new0(Part, 1);
    if (width == 1) {
        count_at_ordinal(*part, pod, change);
        return;
    }
    count_in(&(*part)->halves[(place & (width / 2)) != 0], width / 2, place, pod, change);
    add_up_halves(*part);
}

static void count(PodIndex *index, Pod *pod, int change)
{
    Ordinals *ordinals = (Ordinals *)index;
    int64_t place = place_of(ordinals->layout, pod);
    for (; ordinals->width <= place; ordinals->width *= 2) {
        ordinals->root = g_memdup2(&(Part){.halves[0] = ordinals->root}, sizeof(Part));
        add_up_halves(ordinals->root);
    }
    count_in(&ordinals->root, ordinals->width, place, pod, change);
}

static void free_part(Part *part)
{
    if (!part)
        return;
    free_part(part->halves[0]);
    free_part(part->halves[1]);
    g_slist_free(part->pods);
    g_free(part);
}

static void free_ordinals(PodIndex *index)
{
    free_part(((Ordinals *)index)->root);
    g_free(index);
}

static const PodIndexOps ops = {count, free_ordinals};

const Ordinals *ordinals_of(const Work *work)
{
    Ordinals *ordinals = pod_index_find(work, &ops);
    SetCounts layout = binding_grouping(work->binding)->group;
    if (!ordinals || ordinals->layout.at != layout.at) {
        pod_index_drop(work, &ops);
        ordinals = g_memdup2(&(Ordinals){.layout = layout, .width = 1}, sizeof *ordinals);
        pod_index_add(work, &ordinals->index, &ops);
    }
    return ordinals;
}

static int32_t count_below(const Ordinals *ordinals, OrdinalTrait trait, int64_t end)
{
    const Part *part = ordinals->root;
    if (end >= ordinals->width)
        return count_of(part, trait);
    int32_t below = 0;
    for (int64_t half = ordinals->width / 2; part && half > 0; half /= 2) {
        below += end & half ? count_of(part->halves[0], trait) : 0;
        part = part->halves[(end & half) != 0];
    }
    return below;
}

int32_t ordinals_count(const Ordinals *ordinals, OrdinalTrait trait, OrdinalRange range)
{
    return count_below(ordinals, trait, range.to) - count_below(ordinals, trait, range.from);
}

const GSList *ordinals_pods(const Ordinals *ordinals, int64_t ordinal)
{
    const Part *part = ordinal < ordinals->width ? ordinals->root : NULL;
    for (int64_t half = ordinals->width / 2; part && half > 0; half /= 2)
        part = part->halves[(ordinal & half) != 0];
    return part ? part->pods : NULL;
}

typedef struct {
    OrdinalRange range;
    OrdinalTrait trait;
    bool has_trait, wants_last;
} Search;

static int64_t find_in(const Search *search, const Part *part, int64_t start, int64_t width)
{
    int64_t from = MAX(start, search->range.from), to = MIN(start + width, search->range.to);
    int64_t having = count_of(part, search->trait);
    int64_t matches = search->has_trait ? having : width - having;
    if (from >= to || matches == 0)
        return -1;
    if (!part || matches == width)
        return search->wants_last ? to - 1 : from;
    int64_t found = -1;
    for (int turn = 0; turn < 2 && found < 0; turn++) {
        int half = turn ^ search->wants_last;
        found = find_in(search, part->halves[half], start + half * (width / 2), width / 2);
    }
    return found;
}

static int64_t find(const Ordinals *ordinals, Search search)
{
    int64_t within = find_in(&search, ordinals->root, 0, ordinals->width);
    int64_t beyond = find_in(&search, NULL, ordinals->width, ALL_ORDINALS.to);
    return within < 0 || (search.wants_last && beyond >= 0) ? beyond : within;
}

int64_t ordinals_first_without(const Ordinals *ordinals, OrdinalTrait trait, OrdinalRange range)
{
    return find(ordinals, (Search){range, .trait = trait});
}

int64_t ordinals_last_without(const Ordinals *ordinals, OrdinalTrait trait, OrdinalRange range)
{
    return find(ordinals, (Search){range, trait, .wants_last = true});
}

int64_t ordinals_last_with(const Ordinals *ordinals, OrdinalTrait trait, OrdinalRange range)
{
    return find(ordinals, (Search){range, trait, .has_trait = true, .wants_last = true});
}
