/* deletion_queue.c - a pod's turn depends on how many share its node, so the queue holds nodes,
 * each at the turn of its first pod. The first N pods are on the first N nodes. */
#include "workloads/deletion_queue.h"

#include "member/pod_index.h"

/* The work's running pods on one node, or one pod that runs on none. */
typedef struct {
    Deletable first;
    Node *node;
    GSequenceIter *place; /* NULL if it has changed, or none of its pods matches */
    Link as_changed;
} Crowd;

typedef struct {
    PodIndex index;
    const Work *work;
    PodFilter filter;
    DeletionRule rule;
    GHashTable *crowds; /* by Node, or else by Pod */
    Links changed;
    GSequence *on_nodes, *alone;
    int32_t running_alone; /* in a summary-only member, where they count as one crowd */
} DeletionQueue;

static void count(PodIndex *index, Pod *pod, int change)
{
    DeletionQueue *queue = (DeletionQueue *)index;
    if (!pod_is_active(pod))
        return;
    Node *node = pod->state == POD_RUNNING ? pod->node : NULL;
    void *key = node ? (void *)node : pod;
    queue->running_alone += pod->state == POD_RUNNING && !node ? change : 0;
    Crowd *crowd = g_hash_table_lookup(queue->crowds, key);
    if (!crowd) {
        crowd = g_memdup2(&(Crowd){.first.pod = pod, .node = node}, sizeof *crowd);
        g_hash_table_insert(queue->crowds, key, crowd);
    }
    g_clear_pointer(&crowd->place, g_sequence_remove);
    if (!crowd->as_changed.previous)
        links_append(&queue->changed, &crowd->as_changed);
    crowd->first.crowd += change;
    if (crowd->first.crowd == 0) {
        links_remove(&queue->changed, &crowd->as_changed);
        g_hash_table_remove(queue->crowds, key);
    }
}

static void free_queue(PodIndex *index)
{
    DeletionQueue *queue = (DeletionQueue *)index;
    g_hash_table_unref(queue->crowds);
    g_sequence_free(queue->on_nodes);
    g_sequence_free(queue->alone);
    g_free(queue);
}

static const PodIndexOps ops = {count, free_queue};

static bool is_same_filter(PodFilter a, PodFilter b)
{
    return a.set == b.set && a.choice == b.choice && a.hash == b.hash;
}

static DeletionQueue *queue_for(const Work *work, PodFilter filter)
{
    const DeletionQueue *any = pod_index_find(work, &ops);
    if (any && any->rule != deletion_rule_of(work))
        deletion_queues_forget(work);
    for (PodIndex *index = work->indexes; index; index = index->next)
        if (index->ops == &ops && is_same_filter(((DeletionQueue *)index)->filter, filter))
            return (DeletionQueue *)index;
    DeletionQueue *queue = g_new(DeletionQueue, 1);
    *queue = (DeletionQueue){.work = work,
                             .filter = filter,
                             .rule = deletion_rule_of(work),
                             .crowds = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                             .on_nodes = g_sequence_new(NULL),
                             .alone = g_sequence_new(NULL)};
    pod_index_add(work, &queue->index, &ops);
    return queue;
}

static bool is_queued(const DeletionQueue *queue, const Pod *pod)
{
    return pod->work == queue->work && pod_filter_matches(queue->filter, pod);
}

static Pod *first_on_node(const DeletionQueue *queue, const Node *node)
{
    Deletable first = {0};
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        if (is_queued(queue, pod) &&
            (!first.pod || deletion_order(&(Deletable){.pod = pod}, &first) < 0))
            first.pod = pod;
    return first.pod;
}

static int by_first_pod(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
    return deletion_order(&((const Crowd *)a)->first, &((const Crowd *)b)->first);
}

static void queue_changed_crowds(DeletionQueue *queue)
{
    LINKS_FOR_EACH (crowd, queue->changed, Crowd, as_changed) {
        links_remove(&queue->changed, &crowd->as_changed);
        if (crowd->node)
            crowd->first.pod = first_on_node(queue, crowd->node);
        if (crowd->first.pod && is_queued(queue, crowd->first.pod))
            crowd->place = g_sequence_insert_sorted(crowd->node ? queue->on_nodes : queue->alone,
                                                    crowd, by_first_pod, NULL);
    }
}

static void list_first_crowds(const DeletionQueue *queue, GSequence *crowds, int64_t count,
                              GArray *shortlist)
{
    for (GSequenceIter *at = g_sequence_get_begin_iter(crowds);
         count-- > 0 && !g_sequence_iter_is_end(at); at = g_sequence_iter_next(at)) {
        const Crowd *crowd = g_sequence_get(at);
        if (!crowd->node)
            g_array_append_vals(shortlist, &(Deletable){crowd->first.pod, queue->running_alone}, 1);
        else
            LINKS_FOR_EACH (pod, crowd->node->pods, Pod, on_node)
                if (is_queued(queue, pod))
                    g_array_append_vals(shortlist, &(Deletable){pod, crowd->first.crowd}, 1);
    }
}

void deletion_queue_shortlist(const Work *work, PodFilter filter, int64_t count, GArray *shortlist)
{
    DeletionQueue *queue = queue_for(work, filter);
    queue_changed_crowds(queue);
    list_first_crowds(queue, queue->on_nodes, count, shortlist);
    list_first_crowds(queue, queue->alone, count, shortlist);
}

void deletion_queues_forget(const Work *work)
{
    pod_index_drop(work, &ops);
}
