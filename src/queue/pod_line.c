#include "queue/pod_line.h"

#include "util/random.h"

static guint hash_group(const void *group)
{
    return (guint)hash_quickly(0, group, offsetof(PodGroup, pods));
}

static gboolean groups_equal(const void *left, const void *right)
{
    const PodGroup *a = left, *b = right;
    return a->cluster == b->cluster && a->shape == b->shape && a->alone == b->alone;
}

void pod_line_init(PodLine *line)
{
    *line = (PodLine){.groups = g_hash_table_new_full(hash_group, groups_equal, g_free, NULL),
                      .parked = g_array_new(FALSE, TRUE, sizeof(Links))};
}

void pod_line_clear(PodLine *line)
{
    g_hash_table_unref(line->groups);
    g_array_unref(line->parked);
    heap_clear(&line->active);
}

static Links *parked_in(PodLine *line, const Cluster *cluster, WaitsFor waits_for)
{
    guint index = cluster->id * WAITS_FOR_COUNT + waits_for;
    if (index >= line->parked->len)
        g_array_set_size(line->parked, index + 1);
    return &g_array_index(line->parked, Links, index);
}

static bool is_parked(const PodGroup *group)
{
    return group->link.previous != NULL;
}

static HeapKey turn_of(const Pod *pod)
{
    return (HeapKey){pod->created, pod->timer.order, pod->shape->priority, 0};
}

static void take_turn(PodLine *line, PodGroup *group)
{
    HeapKey turn = turn_of(pod_group_head(group));
    heap_put_like(&line->active, &group->turn, &turn);
}

PodGroup *pod_line_group(PodLine *line, const Pod *pod)
{
    PodGroup key = {
        .cluster = pod->share->cluster, .shape = pod->shape, .alone = pod->alone ? pod : NULL};
    if (line->recent && groups_equal(line->recent, &key))
        return line->recent;
    line->recent = g_hash_table_lookup(line->groups, &key);
    if (!line->recent) {
        line->recent = g_memdup2(&key, sizeof key);
        g_hash_table_add(line->groups, line->recent);
    }
    return line->recent;
}

PodGroup *pod_line_add(PodLine *line, Pod *pod, bool alone)
{
    pod->waiting = true;
    pod->alone = alone;
    PodGroup *group = pod_line_group(line, pod);
    HeapKey turn = turn_of(pod);
    Link *ahead = links_last(&group->pods);
    for (; ahead; ahead = links_before(&group->pods, ahead)) {
        HeapKey other = turn_of(LINK_ITEM(ahead, Pod, with_shape));
        if (heap_key_precedes(&other, &turn))
            break;
    }
    links_insert_after(&group->pods, ahead, &pod->with_shape);
    if (!ahead && !is_parked(group))
        take_turn(line, group);
    return group;
}

void pod_line_remove(PodLine *line, Pod *pod)
{
    if (!pod->waiting)
        return;
    PodGroup *group = pod_line_group(line, pod);
    pod->waiting = false;
    links_remove(&group->pods, &pod->with_shape);
    if (group->pods.first) {
        if (!is_parked(group))
            take_turn(line, group);
        return;
    }
    if (is_parked(group))
        links_remove(parked_in(line, group->cluster, group->waits_for), &group->link);
    heap_remove(&line->active, &group->turn);
    line->recent = NULL;
    g_hash_table_remove(line->groups, group);
}

PodGroup *pod_line_first(const PodLine *line)
{
    HeapKey *turn = heap_first(&line->active);
    return turn ? HEAP_ITEM(turn, PodGroup, turn) : NULL;
}

Pod *pod_group_head(const PodGroup *group)
{
    return LINK_ITEM(group->pods.first, Pod, with_shape);
}

void pod_line_park(PodLine *line, PodGroup *group, WaitsFor waits_for)
{
    if (is_parked(group))
        return;
    heap_remove(&line->active, &group->turn);
    group->waits_for = waits_for;
    links_append(parked_in(line, group->cluster, waits_for), &group->link);
}

void pod_line_wake(PodLine *line, const Cluster *cluster, WaitsFor cause,
                   bool (*may_gain)(const PodGroup *, void *), void *context)
{
    for (WaitsFor waits_for = cause; waits_for < WAITS_FOR_COUNT; waits_for++) {
        bool for_room = may_gain && waits_for == WAITS_FOR_ROOM;
        Links *parked = parked_in(line, cluster, waits_for);
        LINKS_FOR_EACH (group, *parked, PodGroup, link) {
            if (for_room && !may_gain(group, context))
                continue;
            links_remove(parked, &group->link);
            group->woken_for_room = for_room;
            take_turn(line, group);
        }
    }
}
