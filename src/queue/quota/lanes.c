/* lanes.c - finds the first queued class of a ClusterQueue that a cycle has to try.
 *
 * The classes that ask for the same resources and may have the same flavors share a lane. There
 * they differ only in their amounts, which are the points of a FitTree. Most classes are admitted
 * before any search, so a class enters a lane, and a tree, only when that is searched. */
#include "queue/quota/cache.h"

#include <string.h>

/* A flavor that suits a lane. */
typedef struct {
    const ResourceGroup *group;
    Sym flavor;
    ResourceNode *resource_nodes[FIT_DIMENSIONS]; /* NULL for a resource of another group */
} Choice;

typedef struct {
    FitTree tree;
    Links outside;        /* Listing: those that are not in the tree yet */
    FitItem *found;       /* by the search so far; NULL at its end */
    uint64_t searched_at; /* when that began; 0 if it cannot go on */
} Index;

struct Lane {
    QuotaNode *queue;
    const void *room_key;
    Sym resources[FIT_DIMENSIONS]; /* NULL after the last. Any further ones go unheeded */
    bool is_never_viable;
    GArray *choices; /* Choice, group by group */

    Index indexes[SOUGHT_COUNT];
};

typedef struct {
    const Lane *lane;
    const QuotaHandlers *handlers;
} Search;

static void lane_free(void *pointer)
{
    Lane *lane = pointer;
    for (Sought sought = 0; sought < SOUGHT_COUNT; sought++)
        fit_tree_clear(&lane->indexes[sought].tree);
    g_array_unref(lane->choices);
    g_free(lane);
}

void lanes_clear(QuotaNode *queue)
{
    g_slist_free_full(g_steal_pointer(&queue->lanes), lane_free);
}

static void add_choices(const Quota *quota, Lane *lane, const QuotaJob *job,
                        const ResourceGroup *group)
{
    guint before = lane->choices->len;
    FOR_EACH (flavor, group->flavors) {
        if (!flavor_is_open_to(quota, group, flavor->flavor, job))
            continue;
        Choice choice = {.group = group, .flavor = flavor->flavor};
        for (size_t i = 0; i < FIT_DIMENSIONS; i++)
            if (syms_contain(group->resources, lane->resources[i]))
                choice.resource_nodes[i] =
                    quota_node_resource(lane->queue, flavor->flavor, lane->resources[i]);
        g_array_append_val(lane->choices, choice);
    }
    lane->is_never_viable |= lane->choices->len == before;
}

static bool has_conflicting_choices(const Quota *quota, const Lane *lane)
{
    const Choice *choices = (const Choice *)lane->choices->data;
    for (guint i = 0; i < lane->choices->len; i++)
        for (guint j = 0; choices[j].group != choices[i].group; j++)
            if (flavors_conflict(quota, choices[i].flavor, choices[j].flavor))
                return true;
    return false;
}

static Lane describe_lane(const Quota *quota, const QuotaJob *job)
{
    QuotaNode *queue = job->state->queue;
    Lane lane = {.queue = queue,
                 .is_never_viable = !queue_covers(queue, job->request, NULL),
                 .choices = g_array_new(FALSE, FALSE, sizeof(Choice))};
    for (size_t i = 0; i < MIN(job->request.count, FIT_DIMENSIONS); i++)
        lane.resources[i] = job->request.at[i].resource;
    FOR_EACH (group, queue->spec->groups)
        if (group_is_requested(group, job->request))
            add_choices(quota, &lane, job, group);
    if (job->room_key && lane.choices->len > 0 && job->request.count <= FIT_DIMENSIONS &&
        !lane.is_never_viable && amounts_get(job->request, SYM_PODS) > 0 &&
        !has_conflicting_choices(quota, &lane))
        lane.room_key = job->room_key;
    return lane;
}

static int compare_lanes(const void *left, const void *right)
{
    const Lane *a = left, *b = right;
    return a->room_key != b->room_key || a->is_never_viable != b->is_never_viable ||
           memcmp(a->resources, b->resources, sizeof a->resources) != 0 ||
           a->choices->len != b->choices->len ||
           (a->choices->len > 0 &&
            memcmp(a->choices->data, b->choices->data, a->choices->len * sizeof(Choice)) != 0);
}

static void enter_lane(const Quota *quota, EquivalenceClass *class)
{
    QuotaNode *queue = class->key.queue;
    Lane wanted = describe_lane(quota, class_first(class));
    const GSList *known = g_slist_find_custom(queue->lanes, &wanted, compare_lanes);
    if (known)
        g_array_unref(wanted.choices);
    else
        known = queue->lanes = g_slist_prepend(queue->lanes, g_memdup2(&wanted, sizeof wanted));
    links_remove(&queue->without_lane, &class->listings[0].link);
    class->lane = known->data;
    lanes_add(class);
}

void lanes_add(EquivalenceClass *class)
{
    if (!class->lane)
        links_append(&class->key.queue->without_lane, &class->listings[0].link);
    for (Sought sought = 0; class->lane && sought < SOUGHT_COUNT; sought++)
        links_append(&class->lane->indexes[sought].outside, &class->listings[sought].link);
}

void lanes_remove(EquivalenceClass *class)
{
    if (!class->lane)
        links_remove(&class->key.queue->without_lane, &class->listings[0].link);
    for (Sought sought = 0; class->lane && sought < SOUGHT_COUNT; sought++) {
        Index *index = &class->lane->indexes[sought];
        Listing *listing = &class->listings[sought];
        if (listing->item.is_held)
            fit_tree_remove(&index->tree, &listing->item);
        else
            links_remove(&index->outside, &listing->link);
        index->searched_at = 0;
    }
}

/* For SOUGHT_ROOM the point is one pod's request, and the count of pods. */
static FitPoint point_of(const EquivalenceClass *class, Sought sought)
{
    Amounts request = class_first(class)->request;
    FitPoint point = {0};
    for (size_t i = 0; i < MIN(request.count, FIT_DIMENSIONS); i++) {
        point.at[i] = sought == SOUGHT_UNSURE ? -request.at[i].value : request.at[i].value;
        if (sought == SOUGHT_ROOM && request.at[i].resource != SYM_PODS)
            point.at[i] /= amounts_get(request, SYM_PODS);
    }
    return point;
}

static const Choice *choice_at(const Lane *lane, guint i)
{
    return &g_array_index(lane->choices, Choice, i);
}

static bool ends_group(const Lane *lane, guint i)
{
    return i + 1 == lane->choices->len ||
           choice_at(lane, i + 1)->group != choice_at(lane, i)->group;
}

static bool is_in_reach(const Choice *choice, const FitPoint *amounts, const HeapKey *turn, Way way)
{
    for (size_t i = 0; i < FIT_DIMENSIONS; i++)
        if (choice->resource_nodes[i] &&
            !reach_covers(choice->resource_nodes[i], amounts->at[i], turn, way))
            return false;
    return true;
}

static bool is_available(const Choice *choice, const FitPoint *amounts)
{
    for (size_t i = 0; i < FIT_DIMENSIONS; i++)
        if (choice->resource_nodes[i] &&
            amounts->at[i] > resource_node_available(choice->resource_nodes[i], USAGE_CHARGED))
            return false;
    return true;
}

static bool each_group_is_in_reach(const Lane *lane, const FitPoint *amounts, const HeapKey *turn,
                                   Way way)
{
    bool has_flavor = false;
    for (guint i = 0; i < lane->choices->len; i++) {
        has_flavor = has_flavor || is_in_reach(choice_at(lane, i), amounts, turn, way);
        if (ends_group(lane, i) && !has_flavor)
            return false;
        has_flavor &= !ends_group(lane, i);
    }
    return true;
}

static bool may_be_viable(const FitPoint *least, const FitTurn *first, void *context)
{
    const Lane *lane = ((const Search *)context)->lane;
    HeapKey turn = fit_turn_key(first);
    for (Way way = 0; !lane->is_never_viable && way < reach_ways(lane->queue); way++)
        if (each_group_is_in_reach(lane, least, &turn, way))
            return true;
    return false;
}

/* Whether preemption may help in a resource of which there is too little. */
static bool may_preempt(const Choice *choice, const FitPoint *amounts, const HeapKey *turn)
{
    for (size_t i = 0; i < FIT_DIMENSIONS; i++) {
        ResourceNode *resource_node = choice->resource_nodes[i];
        Sum available = resource_node ? resource_node_available(resource_node, USAGE_CHARGED) : 0;
        if (!resource_node || amounts->at[i] <= available)
            continue;
        FlavorRequest more = {resource_node, (int64_t)available + 1, true};
        if (reach_covers_all(resource_node->quota_node, (FlavorRequests){&more, 1}, turn))
            return true;
    }
    return false;
}

/* False if all that ask no more would get an offer, and none with victims. */
static bool may_be_unsure(const FitPoint *negated, const FitTurn *first, void *context)
{
    const Lane *lane = ((const Search *)context)->lane;
    if (!lane->room_key)
        return true;
    FitPoint most;
    for (size_t i = 0; i < FIT_DIMENSIONS; i++)
        most.at[i] = -negated->at[i];
    HeapKey turn = fit_turn_key(first);
    bool has_flavor = false;
    for (guint i = 0; i < lane->choices->len; i++) {
        has_flavor = has_flavor || is_available(choice_at(lane, i), &most);
        if (may_preempt(choice_at(lane, i), &most, &turn) || (ends_group(lane, i) && !has_flavor))
            return true;
        has_flavor &= !ends_group(lane, i);
    }
    return false;
}

static bool may_take_peers(const Lane *lane, const Choice *choice, const FitPoint *amounts)
{
    FlavorRequest requests[FIT_DIMENSIONS];
    size_t count = 0;
    for (size_t i = 0; i < FIT_DIMENSIONS; i++)
        if (choice->resource_nodes[i])
            requests[count++] = (FlavorRequest){choice->resource_nodes[i], amounts->at[i], false};
    return reach_has_peers(lane->queue, (FlavorRequests){requests, count});
}

/* False if every offer without victims would lack room, for all that ask no less. */
static bool may_find_room(const FitPoint *least, const FitTurn *first, void *context)
{
    const Lane *lane = ((const Search *)context)->lane;
    const QuotaHandlers *handlers = ((const Search *)context)->handlers;
    Amount amounts[FIT_DIMENSIONS];
    RoomNeed need = {.room_key = lane->room_key,
                     .pod = {amounts, 0},
                     .priority = fit_turn_key(first).priority,
                     .is_sole_flavor = choice_at(lane, 0)->group ==
                                       choice_at(lane, lane->choices->len - 1)->group};
    for (size_t i = 0; i < FIT_DIMENSIONS && lane->resources[i]; i++) {
        if (lane->resources[i] == SYM_PODS)
            need.pods = least->at[i];
        else
            amounts[need.pod.count++] = (Amount){lane->resources[i], least->at[i]};
    }
    FitPoint total;
    for (size_t i = 0; i < FIT_DIMENSIONS; i++)
        total.at[i] = amount_times(lane->resources[i] == SYM_PODS ? 1 : least->at[i], need.pods);
    bool has_flavor = false;
    for (guint i = 0; i < lane->choices->len; i++) {
        need.flavor = choice_at(lane, i)->flavor;
        need.may_take_peers = may_take_peers(lane, choice_at(lane, i), &total);
        has_flavor = has_flavor || (is_available(choice_at(lane, i), &total) &&
                                    !handlers->lacks_room(&need, handlers->context));
        if (ends_group(lane, i) && !has_flavor)
            return false;
        has_flavor &= !ends_group(lane, i);
    }
    return true;
}

static FitTest *const tests[SOUGHT_COUNT] = {[SOUGHT_VIABLE] = may_be_viable,
                                             [SOUGHT_UNSURE] = may_be_unsure,
                                             [SOUGHT_ROOM] = may_find_room};

bool lanes_may_be(Quota *quota, EquivalenceClass *class, Sought sought,
                  const QuotaHandlers *handlers)
{
    if (!class->lane)
        enter_lane(quota, class);
    FitPoint point = point_of(class, sought);
    FitTurn turn = fit_turn_of(&class->place.key);
    return tests[sought](&point, &turn, &(Search){class->lane, handlers});
}

static EquivalenceClass *class_listed(const Listing *listing, Sought sought)
{
    return HEAP_ITEM(listing - sought, EquivalenceClass, listings);
}

static void begin_search(Index *index, Sought sought)
{
    LINKS_FOR_EACH (listing, index->outside, Listing, link) {
        const EquivalenceClass *class = class_listed(listing, sought);
        links_remove(&index->outside, &listing->link);
        listing->item.point = point_of(class, sought);
        listing->item.turn = fit_turn_of(&class->place.key);
        fit_tree_add(&index->tree, &listing->item);
    }
    fit_tree_search(&index->tree);
}

/* A search goes on from cycle to cycle, so that it passes those that are set aside only once. */
static const EquivalenceClass *first_in_lane(Quota *quota, Lane *lane, Sought sought,
                                             const QuotaHandlers *handlers)
{
    Index *index = &lane->indexes[sought];
    Search search = {lane, handlers};
    const QuotaNode *queue = lane->queue;
    if (index->searched_at < queue->tree->version || index->searched_at < queue->requeued_at ||
        (sought == SOUGHT_ROOM && index->searched_at < quota->woken_at)) {
        begin_search(index, sought);
        index->searched_at = quota->clock;
        index->found = fit_tree_next(&index->tree, tests[sought], &search);
    }
    for (; index->found; index->found = fit_tree_next(&index->tree, tests[sought], &search)) {
        const EquivalenceClass *class =
            class_listed(HEAP_ITEM(index->found, Listing, item), sought);
        if (class_state(class) == CLASS_QUEUED)
            return class;
    }
    return NULL;
}

const EquivalenceClass *lanes_first(Quota *quota, QuotaNode *queue, Sought sought,
                                    const QuotaHandlers *handlers)
{
    LINKS_FOR_EACH (listing, queue->without_lane, Listing, link)
        enter_lane(quota, class_listed(listing, 0));
    const EquivalenceClass *first = NULL;
    for (const GSList *each = queue->lanes; each; each = each->next) {
        Lane *lane = each->data;
        if (sought == SOUGHT_ROOM && !lane->room_key)
            continue;
        const EquivalenceClass *class = first_in_lane(quota, lane, sought, handlers);
        if (class && (!first || heap_key_precedes(&class->place.key, &first->place.key)))
            first = class;
    }
    return first;
}
