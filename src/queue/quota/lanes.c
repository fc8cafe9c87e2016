/* lanes.c - finds the first queued class of a ClusterQueue that a cycle has to try.
 *
 * The classes that ask for the same resources and may have the same flavors share a lane. There
 * they differ only in their amounts, which are the points of a FitTree. Most classes are admitted
 * before any search, so a class enters a lane, and a tree, only when that is searched. */
#include "queue/quota/lanes.h"

static void lane_free(void *pointer)
{
    Lane *lane = pointer;
    for (Sought sought = 0; sought < SOUGHT_COUNT; sought++)
        fit_tree_clear(&lane->indexes[sought].tree);
    layout_clear(&lane->layout);
    g_free(lane);
}

void lanes_clear(QuotaNode *queue)
{
    g_slist_free_full(g_steal_pointer(&queue->lanes), lane_free);
}

static Lane *lane_with(QuotaNode *queue, const LaneLayout *layout)
{
    for (const GSList *each = queue->lanes; each; each = each->next)
        if (layouts_agree(&((Lane *)each->data)->layout, layout))
            return each->data;
    Lane *lane = g_new(Lane, 1);
    *lane = (Lane){.queue = queue, .layout = layout_copy(layout, queue)};
    queue->lanes = g_slist_prepend(queue->lanes, lane);
    return lane;
}

static void enter_lane(Quota *quota, EquivalenceClass *class)
{
    QuotaNode *queue = class->key.queue;
    LaneLayout layout = layout_of(quota, class);
    links_remove(&queue->without_lane, &class->listings[0].link);
    class->lane = lane_with(queue, &layout);
    lanes_add(class);
}

void lanes_add(EquivalenceClass *class)
{
    if (!class->lane)
        links_append(&class->key.queue->without_lane, &class->listings[0].link);
    for (Sought sought = 0; class->lane && sought < SOUGHT_COUNT; sought++)
        links_append(&class->lane->indexes[sought].outside, &class->listings[sought].link);
}

static void unlist(EquivalenceClass *class, Sought sought)
{
    LaneIndex *index = &class->lane->indexes[sought];
    Listing *listing = &class->listings[sought];
    if (listing->item.is_held)
        fit_tree_remove(&index->tree, &listing->item);
    else
        links_remove(&index->outside, &listing->link);
    index->searched_at = 0;
}

void lanes_remove(EquivalenceClass *class)
{
    if (!class->lane)
        links_remove(&class->key.queue->without_lane, &class->listings[0].link);
    for (Sought sought = 0; class->lane && sought < SOUGHT_COUNT; sought++)
        unlist(class, sought);
}

void lanes_note_decline(Quota *quota, EquivalenceClass *class, const QuotaHandlers *handlers)
{
    if (quota->reference || !handlers->lacks_room || !class_first(class)->room_peers)
        return;
    if (!class->lane)
        enter_lane(quota, class);
    usage_update_overlaps(class->key.queue->tree);
    arena_reset(quota->scratch);
    FitPoint lacking;
    if (!class->lane->layout.room_key || !lanes_may_be(quota, class, SOUGHT_ROOM, handlers) ||
        !room_point_lacking(class, handlers, quota->scratch, &lacking))
        return;
    Listing *listing = &class->listings[SOUGHT_ROOM];
    unlist(class, SOUGHT_ROOM);
    listing->item.point = lacking;
    links_append(&class->lane->indexes[SOUGHT_ROOM].outside, &listing->link);
}

bool lanes_may_be(Quota *quota, EquivalenceClass *class, Sought sought,
                  const QuotaHandlers *handlers)
{
    if (!class->lane)
        enter_lane(quota, class);
    FitTurn turn = fit_turn_of(&class->place.key);
    return lane_filter(sought)(&class->listings[sought].item.point, &turn,
                               &(LaneSearch){class->lane, handlers});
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
        if (sought == SOUGHT_ROOM && !lane->layout.room_key)
            continue;
        const EquivalenceClass *class = first_in_lane(quota, lane, sought, handlers);
        if (class && (!first || heap_key_precedes(&class->place.key, &first->place.key)))
            first = class;
    }
    return first;
}
