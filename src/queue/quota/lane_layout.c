/* lane_layout.c - turns a class's pod sets into a point for each search, and says what the
 * coordinates mean. */
#include "queue/quota/lanes.h"

#include <string.h>

/* A slot that is asked for. */
typedef struct {
    size_t set;
    const ResourceGroup *group;
    FlavorMask open;
} Slot;
typedef LIST(Slot) Slots;

/* The needs and the point of one search, while they are worked out. */
typedef struct {
    FlavorNeed *needs;
    size_t count;
    FitPoint *point;
    Sym resources[FIT_DIMENSIONS]; /* by coordinate */
    size_t dimensions;
} Draft;

/* The largest part that the set would take of any resource's quota. */
static double share_of(const QuotaNode *queue, const QuotaSet *set)
{
    double share = 0;
    FOR_EACH (asked, set->request) {
        Sum most = 0;
        for (guint i = 0; i < queue->resource_nodes->len; i++) {
            const ResourceNode *resource_node = queue->resource_nodes->pdata[i];
            if (resource_node->resource == asked->resource)
                most += resource_node_potential_available(resource_node);
        }
        if (most > 0)
            share = MAX(share, (double)asked->value / (double)most);
    }
    return share;
}

typedef struct {
    size_t set;
    double share;
} RankedSet;

static int from_largest(const void *left, const void *right)
{
    const RankedSet *a = left, *b = right;
    if (a->share != b->share)
        return a->share > b->share ? -1 : 1;
    return a->set < b->set ? -1 : 1;
}

/* Those of the largest set come first, since the coordinates may not last for all. */
static Slots slots_of(const Quota *quota, const QuotaJob *job)
{
    const QuotaNode *queue = job->state->queue;
    RankedSet *ranked = ARENA_NEW(quota->scratch, RankedSet, job->sets.count);
    if (job->sets.count > 1) {
        for (size_t set = 0; set < job->sets.count; set++)
            ranked[set] = (RankedSet){set, share_of(queue, &job->sets.at[set])};
        qsort(ranked, job->sets.count, sizeof *ranked, from_largest);
    }
    Slot *slots = ARENA_NEW(quota->scratch, Slot, slot_count(job));
    size_t count = 0;
    for (size_t i = 0; i < job->sets.count; i++) {
        FOR_EACH (group, queue->spec->groups) {
            GroupRequest request = {job, ranked[i].set, group};
            if (group_is_requested(group, &job->sets.at[request.set]))
                slots[count++] = (Slot){request.set, group, open_flavors(quota, &request)};
        }
    }
    return (Slots){slots, count};
}

static bool is_never_viable(const QuotaJob *job, Slots slots)
{
    FOR_EACH (set, job->sets)
        if (!queue_covers(job->state->queue, set, NULL))
            return true;
    FOR_EACH (slot, slots)
        if (!slot->open)
            return true;
    return false;
}

/* The need with the slot's flavors, which is new unless it `may_share` one. */
static FlavorNeed *need_for(Draft *draft, const Slot *slot, bool may_share)
{
    size_t place = draft->count;
    for (size_t i = 0; i < draft->count; i++) {
        if (draft->needs[i].group != slot->group)
            continue;
        if (may_share && draft->needs[i].flavors == slot->open)
            return &draft->needs[i];
        place = i + 1;
    }
    FlavorNeed *need = &draft->needs[place];
    memmove(need + 1, need, (draft->count++ - place) * sizeof *need);
    *need = (FlavorNeed){.group = slot->group, .flavors = slot->open};
    return need;
}

/* Adds to the coordinate that `resources` has for the resource, or else to a new one. False if none
 * is left. */
static bool add_amount(Draft *draft, Sym *resources, Sym resource, int64_t amount)
{
    size_t i = 0;
    while (i < draft->dimensions && resources[i] != resource)
        i++;
    if (i == FIT_DIMENSIONS)
        return false;
    draft->dimensions = MAX(draft->dimensions, i + 1);
    resources[i] = resource;
    draft->point->at[i] = amount_add(draft->point->at[i], amount);
    return true;
}

/* Adds the least that the slot would take. False if the coordinates do not last. */
static bool add_least(Draft *draft, FlavorNeed *need, const QuotaJob *job, const Slot *slot)
{
    const QuotaSet *set = &job->sets.at[slot->set];
    bool is_whole = true;
    FOR_EACH (asked, set->request)
        if (syms_contain(slot->group->resources, asked->resource))
            is_whole &= add_amount(draft, need->resources, asked->resource,
                                   amount_for_count(set, asked->value, job->min_count));
    return is_whole;
}

static bool is_one_flavor(FlavorMask flavors)
{
    return (flavors & (flavors - 1)) == 0;
}

/* Sets that have one and the same flavor count as one set. False if something is left out. */
static bool add_sets(Draft *draft, const QuotaJob *job, Slots slots)
{
    bool is_whole = true;
    FOR_EACH (slot, slots) {
        if (draft->dimensions < FIT_DIMENSIONS || is_one_flavor(slot->open))
            is_whole &=
                add_least(draft, need_for(draft, slot, is_one_flavor(slot->open)), job, slot);
        else
            is_whole = false;
    }
    return is_whole;
}

static void add_total(Draft *draft, const QuotaJob *job, Slots slots, const ResourceGroup *group)
{
    Slot all = {.group = group};
    size_t count = 0;
    FOR_EACH (slot, slots) {
        all.open |= slot->group == group ? slot->open : 0;
        count += slot->group == group;
    }
    if (count < 2 || is_one_flavor(all.open))
        return;
    FlavorNeed *need = need_for(draft, &all, false);
    need->is_total = true;
    FOR_EACH (slot, slots)
        if (slot->group == group)
            add_least(draft, need, job, slot);
}

/* If there are too many sets for each to have its coordinates, the small ones count in a total. */
static void draft_viable(Draft *draft, const QuotaJob *job, Slots slots)
{
    if (add_sets(draft, job, slots))
        return;
    *draft->point = (FitPoint){0};
    draft->count = draft->dimensions = 0;
    FOR_EACH (group, job->state->queue->spec->groups)
        add_total(draft, job, slots, group);
    add_sets(draft, job, slots);
}

/* Gives the slot a need with all the coordinates of its group. */
static void add_whole_need(Draft *draft, const Slot *slot)
{
    FlavorNeed *need = need_for(draft, slot, true);
    for (size_t i = 0; i < draft->dimensions; i++)
        if (syms_contain(slot->group->resources, draft->resources[i]))
            need->resources[i] = draft->resources[i];
}

/* The most that any flavor could be asked for, negated: the sum of all sets. */
static bool draft_unsure(Draft *draft, const QuotaJob *job, Slots slots)
{
    FOR_EACH (slot, slots)
        FOR_EACH (asked, job->sets.at[slot->set].request)
            if (syms_contain(slot->group->resources, asked->resource) &&
                !add_amount(draft, draft->resources, asked->resource, asked->value))
                return false;
    for (size_t i = 0; i < draft->dimensions; i++)
        draft->point->at[i] = -draft->point->at[i];
    FOR_EACH (slot, slots)
        add_whole_need(draft, slot);
    return true;
}

/* The coordinates are the resources of the set that the room key stands for. */
static bool draft_room(Draft *draft, const QuotaJob *job, Slots slots)
{
    const QuotaSet *set = &job->sets.at[job->room_set];
    if (set->request.count > FIT_DIMENSIONS || amounts_get(set->request, SYM_PODS) == 0)
        return false;
    FOR_EACH (asked, set->request)
        draft->resources[draft->dimensions++] = asked->resource;
    *draft->point = room_point_of(set);
    FOR_EACH (slot, slots)
        if (slot->set == (size_t)job->room_set)
            add_whole_need(draft, slot);
    return draft->count > 0;
}

static bool slots_conflict(const Quota *quota, const Slot *a, const Slot *b)
{
    for (FlavorMask ones = a->open; ones; ones &= ones - 1)
        for (FlavorMask others = b->open; others; others &= others - 1)
            if (flavors_conflict(quota, first_flavor(a->group, ones),
                                 first_flavor(b->group, others)))
                return true;
    return false;
}

static bool has_conflicts(const Quota *quota, Slots slots)
{
    FOR_EACH (slot, slots)
        for (const Slot *other = slots.at; other != slot; other++)
            if (other->set == slot->set && slots_conflict(quota, slot, other))
                return true;
    return false;
}

LaneLayout layout_of(Quota *quota, EquivalenceClass *class)
{
    const QuotaJob *job = class_first(class);
    arena_reset(quota->scratch);
    Slots slots = slots_of(quota, job);
    if (is_never_viable(job, slots))
        return (LaneLayout){.is_never_viable = true};
    Draft drafts[SOUGHT_COUNT];
    for (Sought sought = 0; sought < SOUGHT_COUNT; sought++)
        drafts[sought] =
            (Draft){.needs = arena_take(quota->scratch, 2 * slots.count * sizeof(FlavorNeed)),
                    .point = &class->listings[sought].item.point};
    LaneLayout layout = {0};
    draft_viable(&drafts[SOUGHT_VIABLE], job, slots);
    if (job->room_key && !has_conflicts(quota, slots) &&
        draft_unsure(&drafts[SOUGHT_UNSURE], job, slots) &&
        draft_room(&drafts[SOUGHT_ROOM], job, slots)) {
        layout.room_key = job->room_key;
        memcpy(layout.room_resources, drafts[SOUGHT_ROOM].resources, sizeof layout.room_resources);
    }
    for (Sought sought = 0; sought < SOUGHT_COUNT; sought++)
        if (sought == SOUGHT_VIABLE || layout.room_key)
            layout.needs[sought] = (FlavorNeeds){drafts[sought].needs, drafts[sought].count};
    return layout;
}

static bool needs_agree(FlavorNeeds a, FlavorNeeds b)
{
    size_t i = 0;
    while (i < MIN(a.count, b.count) &&
           memcmp(&a.at[i], &b.at[i], offsetof(FlavorNeed, choices)) == 0)
        i++;
    return i == MAX(a.count, b.count);
}

bool layouts_agree(const LaneLayout *a, const LaneLayout *b)
{
    bool agree = a->room_key == b->room_key && a->is_never_viable == b->is_never_viable &&
                 memcmp(a->room_resources, b->room_resources, sizeof a->room_resources) == 0;
    for (Sought sought = 0; sought < SOUGHT_COUNT; sought++)
        agree = agree && needs_agree(a->needs[sought], b->needs[sought]);
    return agree;
}

static void add_choices(FlavorNeed *need, const QuotaNode *queue)
{
    FlavorChoice *choice = g_new0(FlavorChoice, __builtin_popcountll(need->flavors));
    need->choices.at = choice;
    for (FlavorMask left = need->flavors; left; left &= left - 1, choice++) {
        choice->flavor = first_flavor(need->group, left);
        for (size_t i = 0; i < FIT_DIMENSIONS; i++)
            if (need->resources[i])
                choice->at[choice->count++] =
                    (FlavorAxis){i, quota_node_resource(queue, choice->flavor, need->resources[i])};
        need->choices.count++;
    }
}

LaneLayout layout_copy(const LaneLayout *layout, const QuotaNode *queue)
{
    LaneLayout copy = *layout;
    for (Sought sought = 0; sought < SOUGHT_COUNT; sought++) {
        size_t count = layout->needs[sought].count;
        FlavorNeed *needs = g_memdup2(layout->needs[sought].at, count * sizeof *needs);
        for (size_t i = 0; i < count; i++)
            add_choices(&needs[i], queue);
        copy.needs[sought].at = needs;
    }
    return copy;
}

void layout_clear(LaneLayout *copy)
{
    for (Sought sought = 0; sought < SOUGHT_COUNT; sought++) {
        FOR_EACH (need, copy->needs[sought])
            g_free((void *)need->choices.at);
        g_free((void *)copy->needs[sought].at);
    }
}
