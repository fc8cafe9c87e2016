/* lanes.c - finds the first queued class of a ClusterQueue that a cycle has to try.
 *
 * The classes that ask for the same resources and may have the same flavors share a lane. There
 * they differ only in their amounts, which are the points of a FitTree. Most classes are admitted
 * before any search, so a class enters a lane, and a tree, only when that is searched. */
#include "queue/quota/lanes.h"

#include <string.h>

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
        FlavorChoice choice = {.group = group, .flavor = flavor->flavor};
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
    const FlavorChoice *choices = (const FlavorChoice *)lane->choices->data;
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
                 .choices = g_array_new(FALSE, FALSE, sizeof(FlavorChoice))};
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
           (a->choices->len > 0 && memcmp(a->choices->data, b->choices->data,
                                          a->choices->len * sizeof(FlavorChoice)) != 0);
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
        LaneIndex *index = &class->lane->indexes[sought];
        Listing *listing = &class->listings[sought];
        if (listing->item.is_held)
            fit_tree_remove(&index->tree, &listing->item);
        else
            links_remove(&index->outside, &listing->link);
        index->searched_at = 0;
    }
}

bool lanes_may_be(Quota *quota, EquivalenceClass *class, Sought sought,
                  const QuotaHandlers *handlers)
{
    if (!class->lane)
        enter_lane(quota, class);
    FitPoint point = lane_point(class, sought);
    FitTurn turn = fit_turn_of(&class->place.key);
    return lane_filter(sought)(&point, &turn, &(LaneSearch){class->lane, handlers});
}

static EquivalenceClass *class_listed(const Listing *listing, Sought sought)
{
    return HEAP_ITEM(listing - sought, EquivalenceClass, listings);
}

static void begin_search(LaneIndex *index, Sought sought)
{
    LINKS_FOR_EACH (listing, index->outside, Listing, link) {
        const EquivalenceClass *class = class_listed(listing, sought);
        links_remove(&index->outside, &listing->link);
        listing->item.point = lane_point(class, sought);
        listing->item.turn = fit_turn_of(&class->place.key);
        fit_tree_add(&index->tree, &listing->item);
    }
    fit_tree_search(&index->tree);
}

/* A search goes on from cycle to cycle, so that it passes those that are set aside only once. */
static const EquivalenceClass *first_in_lane(Quota *quota, Lane *lane, Sought sought,
                                             const QuotaHandlers *handlers)
{
    LaneIndex *index = &lane->indexes[sought];
    LaneSearch search = {lane, handlers};
    const QuotaNode *queue = lane->queue;
    if (index->searched_at < queue->tree->version || index->searched_at < queue->requeued_at ||
        (sought == SOUGHT_ROOM && index->searched_at < quota->woken_at)) {
        begin_search(index, sought);
        index->searched_at = quota->clock;
        index->found = fit_tree_next(&index->tree, lane_filter(sought), &search);
    }
    for (; index->found; index->found = fit_tree_next(&index->tree, lane_filter(sought), &search)) {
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
