/* cluster_queue.c - the pending jobs of each ClusterQueue, and which is tried next.
 *
 * Follows Kueue's pkg/cache/queue. Equal jobs form an equivalence class, which is queued or
 * inadmissible as a whole, so the cost of a change depends on the number of classes.
 *
 * A tree becomes idle only when each inadmissible class has been tried against its present state.
 * Which classes are inadmissible then depends on the jobs alone and not on their history, so a
 * restart finds the same. */
#include "queue/quota/cache.h"
#include "util/random.h"

#include <string.h>

static guint hash_class(const void *class)
{
    return (guint)hash_bytes(0, class, sizeof(ClassKey));
}

static gboolean same_class(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(ClassKey)) == 0;
}

static void class_free(void *pointer)
{
    EquivalenceClass *class = pointer;
    heap_clear(&class->members);
    g_free(class->inadmissible_message);
    g_free(class);
}

GHashTable *classes_new(void)
{
    return g_hash_table_new_full(hash_class, same_class, class_free, NULL);
}

QuotaJob *class_first(const EquivalenceClass *class)
{
    return HEAP_ITEM(heap_first(&class->members), JobState, queue_key)->job;
}

static void mark_dirty(Quota *quota, CohortTree *tree)
{
    if (!tree->busy)
        links_append(&quota->busy_trees, &tree->busy_link);
    tree->busy = tree->dirty = true;
}

/* Moves the class to a heap. It must also be called when the first member changes. */
static void class_move(EquivalenceClass *class, ClassState state)
{
    Heap *classes = class->key.queue->classes;
    heap_remove(&classes[class->state], &class->queue_key);
    class->state = state;
    class->queue_key = *heap_first(&class->members);
    class->queue_key.slot = 0;
    heap_put(&classes[state], &class->queue_key);
}

void class_set_aside(Quota *quota, EquivalenceClass *class, ClassState state)
{
    class_move(class, state);
    QuotaNode *queue = class->key.queue;
    if (state == CLASS_DECLINED && !queue->as_declining.previous)
        links_append(&quota->declining, &queue->as_declining);
    mark_dirty(quota, class->key.queue->tree);
}

typedef bool ClassFilter(const EquivalenceClass *class);

/* Follows queueInadmissibleWorkloads: requeues the classes that the filter picks, or all. */
static void requeue(Quota *quota, QuotaNode *queue, ClassState state, ClassFilter *picks)
{
    Heap waiting = queue->classes[state];
    if (waiting.count == 0)
        return;
    queue->classes[state] = (Heap){0};
    for (uint32_t slot = 1; slot <= waiting.count; slot++) {
        EquivalenceClass *class = HEAP_ITEM(waiting.keys[slot], EquivalenceClass, queue_key);
        class->queue_key.slot = 0;
        class->state = !picks || picks(class) ? CLASS_QUEUED : state;
        heap_put(&queue->classes[class->state], &class->queue_key);
    }
    if (queue->classes[state].count < waiting.count)
        mark_dirty(quota, queue->tree);
    heap_clear(&waiting);
}

static void requeue_in_tree(Quota *quota, CohortTree *tree, ClassFilter *picks)
{
    LINKS_FOR_EACH (queue, tree->pending, QuotaNode, as_pending) {
        requeue(quota, queue, CLASS_INADMISSIBLE, picks);
        requeue(quota, queue, CLASS_DECLINED, picks);
    }
}

void tree_changed(Quota *quota, CohortTree *tree)
{
    tree->version++;
    mark_dirty(quota, tree);
}

void tree_quota_released(Quota *quota, CohortTree *tree)
{
    tree_changed(quota, tree);
    requeue_in_tree(quota, tree, NULL);
}

void quota_wake(Quota *quota)
{
    LINKS_FOR_EACH (queue, quota->declining, QuotaNode, as_declining) {
        requeue(quota, queue, CLASS_DECLINED, NULL);
        links_remove(&quota->declining, &queue->as_declining);
    }
}

static EquivalenceClass *first_class(const QuotaNode *queue, ClassState last_state)
{
    HeapKey *first = NULL;
    for (ClassState state = 0; state <= last_state; state++) {
        HeapKey *key = heap_first(&queue->classes[state]);
        if (key && (!first || heap_key_precedes(key, first)))
            first = key;
    }
    return first ? HEAP_ITEM(first, EquivalenceClass, queue_key) : NULL;
}

QuotaJob *cluster_queue_first(const QuotaNode *queue)
{
    const EquivalenceClass *class = first_class(queue, CLASS_DECLINED);
    return class ? class_first(class) : NULL;
}

QuotaJob *cluster_queue_head(const QuotaNode *queue)
{
    const EquivalenceClass *class =
        first_class(queue, queue->spec->strict ? CLASS_DECLINED : CLASS_QUEUED);
    return class && class->state == CLASS_QUEUED ? class_first(class) : NULL;
}

static EquivalenceClass *class_for(Quota *quota, const QuotaJob *job)
{
    ClassKey key = {job->state->queue,
                    job->rules,
                    job->request.at,
                    job->required.at,
                    job->equivalence_key ? job->equivalence_key : job,
                    job->priority};
    EquivalenceClass *class = g_hash_table_lookup(quota->classes, &key);
    if (!class) {
        class = g_new(EquivalenceClass, 1);
        *class = (EquivalenceClass){.key = key};
        g_hash_table_add(quota->classes, class);
        if (key.queue->class_count++ == 0)
            links_append(&key.queue->tree->pending, &key.queue->as_pending);
    }
    return class;
}

/* The head of a StrictFIFO queue may reserve capacity, which affects the other queues. */
static bool is_strict_fifo_head(const QuotaJob *job)
{
    return job->state->queue->spec->strict && cluster_queue_first(job->state->queue) == job;
}

void cluster_queue_push(Quota *quota, QuotaJob *job, QuotaNode *queue)
{
    JobState *state = job->state;
    state->queue = queue;
    state->class = state->queue ? class_for(quota, job) : NULL;
    if (!state->class)
        return;
    state->queue_key =
        (HeapKey){.time = job->created, .order = job->order, .priority = job->priority};
    heap_put(&state->class->members, &state->queue_key);
    if (class_first(state->class) != job)
        return;
    class_move(state->class, CLASS_QUEUED);
    mark_dirty(quota, state->queue->tree);
    if (is_strict_fifo_head(job))
        tree_changed(quota, state->queue->tree);
}

void cluster_queue_delete(Quota *quota, QuotaJob *job)
{
    JobState *state = job->state;
    EquivalenceClass *class = state->class;
    if (!class)
        return;
    if (is_strict_fifo_head(job))
        tree_changed(quota, state->queue->tree);
    bool was_first = class_first(class) == job;
    heap_remove(&class->members, &state->queue_key);
    state->class = NULL;
    if (!was_first)
        return;
    mark_dirty(quota, state->queue->tree);
    if (class->members.count > 0) {
        class_move(class, CLASS_QUEUED);
    } else {
        heap_remove(&state->queue->classes[class->state], &class->queue_key);
        g_hash_table_remove(quota->classes, class);
        if (--state->queue->class_count == 0) {
            links_remove(&state->queue->tree->pending, &state->queue->as_pending);
            state->queue->reserves_capacity = false;
        }
    }
}

static const QuotaJob *earlier(const QuotaJob *a, const QuotaJob *b)
{
    return !a || (b && heap_key_precedes(&b->state->queue_key, &a->state->queue_key)) ? b : a;
}

static const QuotaJob *first_head(const CohortTree *tree)
{
    const QuotaJob *next = NULL;
    if (!tree->dirty)
        return NULL;
    LINKS_FOR_EACH (queue, tree->pending, QuotaNode, as_pending)
        next = earlier(next, cluster_queue_head(queue));
    return next;
}

/* A new admission can help too: its queue may now be borrowing, or it may have filled a flavor
 * whose nodes had no room. */
static bool is_outdated(const EquivalenceClass *class)
{
    return class->evaluated_at != class->key.queue->tree->version;
}

/* When such a head is tried again, it may reserve capacity that other classes were evaluated
 * without. */
static bool has_stale_strict_head(const CohortTree *tree)
{
    LINKS_FOR_EACH (queue, tree->pending, QuotaNode, as_pending) {
        const EquivalenceClass *class =
            queue->spec->strict ? first_class(queue, CLASS_DECLINED) : NULL;
        if (class && class->state != CLASS_QUEUED && is_outdated(class))
            return true;
    }
    return false;
}

static bool is_behind_head(const EquivalenceClass *class)
{
    const HeapKey *head = heap_first(&class->key.queue->classes[CLASS_QUEUED]);
    return head && heap_key_precedes(head, &class->queue_key);
}

/* A head that is still queued is blocked. No cycle would reach the classes behind it, so they are
 * queued too. */
static void make_idle(Quota *quota, CohortTree *tree)
{
    LINKS_FOR_EACH (queue, tree->pending, QuotaNode, as_pending) {
        for (int state = CLASS_INADMISSIBLE; state < CLASS_STATE_COUNT; state++)
            if (queue->classes[CLASS_QUEUED].count > 0)
                requeue(quota, queue, state, is_behind_head);
    }
    links_remove(&quota->busy_trees, &tree->busy_link);
    tree->busy = tree->dirty = false;
}

/* A change of any object queues all jobs again. In an idle tree they would only be set aside as
 * they were. */
const QuotaJob *quota_next(Quota *quota)
{
    const QuotaJob *next = NULL;
    LINKS_FOR_EACH (tree, quota->busy_trees, CohortTree, busy_link) {
        if (quota->objects_changed)
            tree_quota_released(quota, tree);
        const QuotaJob *head = first_head(tree);
        if (!head && tree->requeued_at != tree->version) {
            tree->requeued_at = tree->version;
            requeue_in_tree(quota, tree, has_stale_strict_head(tree) ? NULL : is_outdated);
            head = first_head(tree);
        }
        if (!head)
            make_idle(quota, tree);
        next = earlier(next, head);
    }
    quota->objects_changed = false;
    return next;
}
