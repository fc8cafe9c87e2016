#include "queue/pod_queue.h"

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

void pod_queue_init(PodQueue *pods)
{
    *pods = (PodQueue){.groups = g_hash_table_new_full(hash_group, groups_equal, g_free, NULL),
                       .watchers = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    queue_init(&pods->queue);
}

void pod_queue_clear(PodQueue *pods)
{
    queue_clear(&pods->queue);
    g_hash_table_unref(pods->groups);
    g_hash_table_unref(pods->watchers);
}

static HeapKey turn_of(const Pod *pod)
{
    return (HeapKey){pod->created, pod->timer.order, pod->shape->priority, 0};
}

PodGroup *pod_queue_group(PodQueue *pods, Cluster *cluster, const Pod *pod)
{
    const Pod *alone = pod->alone ? pod : NULL;
    PodGroup *group = pods->recent;
    if (group && group->cluster == cluster && group->shape == pod->shape && group->alone == alone)
        return group;
    PodGroup key = {cluster, pod->shape, alone, .queued.scope = cluster->id};
    group = g_hash_table_lookup(pods->groups, &key);
    if (!group)
        g_hash_table_add(pods->groups, group = g_memdup2(&key, sizeof key));
    return pods->recent = group;
}

void pod_queue_add(PodQueue *pods, Cluster *cluster, Pod *pod, bool alone)
{
    pod->waiting = true;
    pod->alone = alone;
    PodGroup *group = pod_queue_group(pods, cluster, pod);
    HeapKey turn = turn_of(pod);
    Link *ahead = links_last(&group->pods);
    for (; ahead; ahead = links_before(&group->pods, ahead)) {
        HeapKey other = turn_of(LINK_ITEM(ahead, Pod, with_shape));
        if (heap_key_precedes(&other, &turn))
            break;
    }
    links_insert_after(&group->pods, ahead, &pod->with_shape);
    if (!ahead)
        queue_set_head(&pods->queue, &group->queued, &turn);
}

void pod_queue_watch(PodQueue *pods, PodGroup *group, const Node *node)
{
    if (group->watched)
        return;
    Links *watchers = g_hash_table_lookup(pods->watchers, node);
    if (!watchers)
        g_hash_table_insert(pods->watchers, (void *)node, watchers = g_new0(Links, 1));
    links_append(watchers, &group->as_watcher);
    group->watched = node;
}

static void stop_watching(PodQueue *pods, PodGroup *group)
{
    Links *watchers = g_hash_table_lookup(pods->watchers, group->watched);
    links_remove(watchers, &group->as_watcher);
    if (!watchers->first)
        g_hash_table_remove(pods->watchers, group->watched);
}

static void wake_watchers(G_GNUC_UNUSED void *node, void *watchers, void *pods)
{
    LINKS_FOR_EACH (group, *(Links *)watchers, PodGroup, as_watcher)
        queue_activate(&((PodQueue *)pods)->queue, &group->queued);
}

void pod_queue_wake_watchers(PodQueue *pods, const Node *node)
{
    if (g_hash_table_size(pods->watchers) == 0)
        return;
    Links *watchers = g_hash_table_lookup(pods->watchers, node);
    if (watchers)
        wake_watchers(NULL, watchers, pods);
    else if (!node)
        g_hash_table_foreach(pods->watchers, wake_watchers, pods);
}

void pod_queue_remove(PodQueue *pods, Cluster *cluster, Pod *pod)
{
    if (!pod->waiting)
        return;
    PodGroup *group = pod_queue_group(pods, cluster, pod);
    pod->waiting = false;
    links_remove(&group->pods, &pod->with_shape);
    if (group->pods.first) {
        HeapKey turn = turn_of(pod_group_head(group));
        queue_set_head(&pods->queue, &group->queued, &turn);
        return;
    }
    queue_remove(&pods->queue, &group->queued);
    if (group->watched)
        stop_watching(pods, group);
    pods->recent = NULL;
    g_hash_table_remove(pods->groups, group);
}
