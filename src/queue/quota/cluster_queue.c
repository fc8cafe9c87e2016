/* cluster_queue.c - the pending jobs of each ClusterQueue, and which is tried next.
 *
 * Follows Kueue's pkg/cache/queue. Equal jobs form an equivalence class, which is queued or
 * inadmissible as a whole. A change of a tree only raises its version, and each of its queues
 * catches up when it is next looked at.
 *
 * A tree becomes idle only when each inadmissible class has been tried against its present state.
 * Which classes are inadmissible then depends on the jobs alone and not on their history, so a
 * restart finds the same. */
#include "queue/quota/cache.h"
#include "util/random.h"

#include <string.h>

static const Transition requeue_all = {{CLASS_QUEUED}};
static const Transition requeue_outdated = {
    {[CLASS_INADMISSIBLE] = CLASS_INADMISSIBLE, [CLASS_DECLINED] = CLASS_DECLINED}};
static const Transition requeue_declined = {
    {[CLASS_INADMISSIBLE] = CLASS_INADMISSIBLE, [CLASS_WAS_INADMISSIBLE] = CLASS_WAS_INADMISSIBLE}};
static const Transition outdate = {{CLASS_QUEUED, CLASS_WAS_INADMISSIBLE, CLASS_WAS_DECLINED,
                                    CLASS_WAS_INADMISSIBLE, CLASS_WAS_DECLINED}};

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
    return HEAP_ITEM(class->members.keys[1], JobState, queue_key)->job;
}

static void mark_dirty(Quota *quota, CohortTree *tree)
{
    if (!tree->busy)
        links_append(&quota->busy_trees, &tree->busy_link);
    tree->busy = tree->dirty = true;
    tree->first_head = NULL;
}

void tree_changed(Quota *quota, CohortTree *tree)
{
    tree->version = ++quota->clock;
    mark_dirty(quota, tree);
}

void tree_quota_released(Quota *quota, CohortTree *tree)
{
    tree_changed(quota, tree);
    tree->released_at = tree->version;
}

Line *line_of(QuotaNode *queue)
{
    const CohortTree *tree = queue->tree;
    if (queue->caught_up_at != tree->version)
        line_change_all(&queue->line,
                        tree->released_at > queue->caught_up_at ? requeue_all : outdate);
    queue->caught_up_at = tree->version;
    return &queue->line;
}

ClassState class_state(const EquivalenceClass *class)
{
    return line_state(line_of(class->key.queue), &class->place);
}

static void note_set_aside(Quota *quota, QuotaNode *queue, ClassState state)
{
    if (state == CLASS_DECLINED && !queue->as_declining.previous)
        links_append(&quota->declining, &queue->as_declining);
    queue->walker = NULL;
    mark_dirty(quota, queue->tree);
}

uint32_t class_walk_on(Quota *quota, const EquivalenceClass *head, uint32_t last)
{
    QuotaNode *queue = head->key.queue;
    if (queue->walker != head)
        queue->steps_walked = 0;
    queue->walker = head;
    if (queue->steps_walked >= last)
        return last;
    mark_dirty(quota, queue->tree);
    return queue->steps_walked++;
}

void class_set_aside(Quota *quota, EquivalenceClass *class, ClassState state, uint64_t tried_at)
{
    QuotaNode *queue = class->key.queue;
    line_set_state(line_of(queue), &class->place,
                   tried_at == queue->tree->version ? state : outdate.from[state]);
    note_set_aside(quota, queue, state);
}

void cluster_queue_set_aside(Quota *quota, QuotaNode *queue, uint32_t count, ClassState state)
{
    line_set_aside(line_of(queue), count, state);
    note_set_aside(quota, queue, state);
}

/* Follows queueInadmissibleWorkloads. */
static void requeue(Quota *quota, QuotaNode *queue, Transition which)
{
    if (!line_change_all(line_of(queue), which))
        return;
    queue->requeued_at = ++quota->clock;
    mark_dirty(quota, queue->tree);
}

void quota_wake(Quota *quota)
{
    quota->woken_at = ++quota->clock;
    LINKS_FOR_EACH (queue, quota->declining, QuotaNode, as_declining) {
        if (queue->tree)
            requeue(quota, queue, requeue_declined);
        links_remove(&quota->declining, &queue->as_declining);
    }
}

QuotaJob *cluster_queue_first(const QuotaNode *queue)
{
    const LinePlace *first = queue->line.first;
    return first ? class_first(class_at(first)) : NULL;
}

QuotaJob *cluster_queue_head(QuotaNode *queue)
{
    const LinePlace *head = line_head(line_of(queue));
    if (!head || (queue->spec->strict && head != queue->line.first))
        return NULL;
    return class_first(class_at(head));
}

static EquivalenceClass *class_for(Quota *quota, const QuotaJob *job)
{
    ClassKey key = {job->state->queue, job->sets.at,
                    job->required.at,  job->equivalence_key ? job->equivalence_key : job,
                    job->priority,     job->min_count};
    EquivalenceClass *class = g_hash_table_lookup(quota->classes, &key);
    if (!class) {
        class = g_new(EquivalenceClass, 1);
        *class = (EquivalenceClass){.key = key};
        g_hash_table_add(quota->classes, class);
    }
    return class;
}

/* A class has the place of its first member, and is queued whenever that changes. */
static void enter_line(Quota *quota, EquivalenceClass *class)
{
    QuotaNode *queue = class->key.queue;
    if (!queue->line.root)
        links_append(&queue->tree->pending, &queue->as_pending);
    class->place.key = *heap_first(&class->members);
    line_add(line_of(queue), &class->place, CLASS_QUEUED);
    lanes_add(class);
    queue->requeued_at = ++quota->clock;
    mark_dirty(quota, queue->tree);
}

static void leave_line(Quota *quota, EquivalenceClass *class)
{
    QuotaNode *queue = class->key.queue;
    line_remove(&queue->line, &class->place);
    lanes_remove(class);
    if (!queue->line.root)
        links_remove(&queue->tree->pending, &queue->as_pending);
    if (queue->stuck == class)
        queue->stuck = NULL;
    if (queue->walker == class)
        queue->walker = NULL;
    mark_dirty(quota, queue->tree);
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
    EquivalenceClass *class = state->class = queue ? class_for(quota, job) : NULL;
    if (!class)
        return;
    state->queue_key = turn_within_queues(
        (HeapKey){.time = job->created, .order = job->order, .priority = job->priority}, job->part);
    heap_put(&class->members, &state->queue_key);
    if (class_first(class) != job)
        return;
    if (class->members.count > 1)
        leave_line(quota, class);
    enter_line(quota, class);
    if (is_strict_fifo_head(job))
        tree_changed(quota, queue->tree);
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
    leave_line(quota, class);
    if (class->members.count > 0)
        enter_line(quota, class);
    else
        g_hash_table_remove(quota->classes, class);
    state->queue->reserves_capacity &= state->queue->line.root != NULL;
}

static const QuotaJob *earlier(const QuotaJob *a, const QuotaJob *b)
{
    return !a || (b && heap_key_precedes(&b->state->queue_key, &a->state->queue_key)) ? b : a;
}

static const QuotaJob *first_head(CohortTree *tree)
{
    if (!tree->dirty)
        return NULL;
    if (!tree->first_head)
        LINKS_FOR_EACH (queue, tree->pending, QuotaNode, as_pending)
            tree->first_head = earlier(tree->first_head, cluster_queue_head(queue));
    return tree->first_head;
}

/* When such a head is tried again, it may reserve capacity that other classes were evaluated
 * without. */
static bool has_stale_strict_head(const CohortTree *tree)
{
    LINKS_FOR_EACH (queue, tree->pending, QuotaNode, as_pending)
        if (queue->spec->strict &&
            class_state(class_at(queue->line.first)) >= CLASS_WAS_INADMISSIBLE)
            return true;
    return false;
}

/* A new admission can help too: its queue may now be borrowing, or it may have filled a flavor
 * whose nodes had no room. */
static void requeue_after_change(Quota *quota, CohortTree *tree)
{
    tree->requeued_at = tree->version;
    Transition which = has_stale_strict_head(tree) ? requeue_all : requeue_outdated;
    LINKS_FOR_EACH (queue, tree->pending, QuotaNode, as_pending)
        requeue(quota, queue, which);
}

/* A head that is still queued is blocked. No cycle would reach the classes behind it, so they are
 * queued too. */
static void make_idle(Quota *quota, CohortTree *tree)
{
    LINKS_FOR_EACH (queue, tree->pending, QuotaNode, as_pending) {
        queue->walker = NULL;
        const LinePlace *head = line_head(line_of(queue));
        if (!head)
            continue;
        line_change_side(&queue->line, head, SIDE_BEHIND, requeue_all);
        queue->requeued_at = ++quota->clock;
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
            requeue_after_change(quota, tree);
            head = first_head(tree);
        }
        if (!head)
            make_idle(quota, tree);
        next = earlier(next, head);
    }
    quota->objects_changed = false;
    return next;
}
