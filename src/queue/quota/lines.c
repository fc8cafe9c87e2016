/* lines.c - who waits where, and who is tried next.
 *
 * Equal jobs form an equivalence class, which is in line or parked as one, so the cost of a change
 * follows the number of equivalence classes. A tree falls asleep only when every parked equivalence
 * class was tried on the cache as they now stand. Which equivalence classes are parked then follows
 * from the jobs alone, not from their past, and a restart finds the same. */
#include "queue/quota/cache.h"
#include "util/random.h"

#include <string.h>

static guint hash_class(const void *equivalence_class)
{
    return (guint)hash_bytes(0, equivalence_class, sizeof(ClassKey));
}

static gboolean same_class(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(ClassKey)) == 0;
}

static void class_free(void *pointer)
{
    EquivalenceClass *equivalence_class = pointer;
    heap_clear(&equivalence_class->members);
    g_free(equivalence_class->shortage);
    g_free(equivalence_class);
}

GHashTable *classes_new(void)
{
    return g_hash_table_new_full(hash_class, same_class, class_free, NULL);
}

QuotaJob *class_first(const EquivalenceClass *equivalence_class)
{
    return HEAP_ITEM(heap_first(&equivalence_class->members), JobState, turn)->job;
}

static void stir(Quota *quota, Tree *tree)
{
    if (!tree->awake)
        links_append(&quota->awake, &tree->awake_link);
    tree->awake = tree->stirred = true;
}

/* Also after its first member has changed. */
static void class_move(EquivalenceClass *equivalence_class, ClassState state)
{
    Heap *classes = equivalence_class->key.queue->classes;
    heap_remove(&classes[equivalence_class->state], &equivalence_class->turn);
    equivalence_class->state = state;
    equivalence_class->turn = *heap_first(&equivalence_class->members);
    equivalence_class->turn.slot = 0;
    heap_put(&classes[state], &equivalence_class->turn);
}

void class_park(Quota *quota, EquivalenceClass *equivalence_class, ClassState state)
{
    class_move(equivalence_class, state);
    quota->has_turned_down |= state == CLASS_TURNED_DOWN;
    stir(quota, equivalence_class->key.queue->tree);
}

typedef bool PartyFilter(const EquivalenceClass *equivalence_class);

/* Puts back in line those that the filter picks, or all. */
static void recall(Quota *quota, QuotaNode *queue, ClassState state, PartyFilter *picks)
{
    Heap parked = queue->classes[state];
    if (parked.count == 0)
        return;
    queue->classes[state] = (Heap){0};
    for (uint32_t slot = 1; slot <= parked.count; slot++) {
        EquivalenceClass *equivalence_class = HEAP_ITEM(parked.keys[slot], EquivalenceClass, turn);
        equivalence_class->turn.slot = 0;
        equivalence_class->state = !picks || picks(equivalence_class) ? CLASS_IN_LINE : state;
        heap_put(&queue->classes[equivalence_class->state], &equivalence_class->turn);
    }
    if (queue->classes[state].count < parked.count)
        stir(quota, queue->tree);
    heap_clear(&parked);
}

static void recall_in_tree(Quota *quota, Tree *tree, PartyFilter *picks)
{
    for (guint i = 0; i < tree->queues->len; i++) {
        recall(quota, tree->queues->pdata[i], CLASS_PARKED, picks);
        recall(quota, tree->queues->pdata[i], CLASS_TURNED_DOWN, picks);
    }
}

void tree_changed(Quota *quota, Tree *tree)
{
    tree->version++;
    stir(quota, tree);
}

void tree_refunded(Quota *quota, Tree *tree)
{
    tree_changed(quota, tree);
    recall_in_tree(quota, tree, NULL);
}

void quota_wake(Quota *quota)
{
    for (guint i = 0; quota->has_turned_down && i < quota->quota_nodes->len; i++)
        recall(quota, quota->quota_nodes->pdata[i], CLASS_TURNED_DOWN, NULL);
    quota->has_turned_down = false;
}

static EquivalenceClass *first_class(const QuotaNode *queue, ClassState last_state)
{
    HeapKey *first = NULL;
    for (ClassState state = 0; state <= last_state; state++) {
        HeapKey *key = heap_first(&queue->classes[state]);
        if (key && (!first || heap_key_precedes(key, first)))
            first = key;
    }
    return first ? HEAP_ITEM(first, EquivalenceClass, turn) : NULL;
}

QuotaJob *line_first(const QuotaNode *queue)
{
    const EquivalenceClass *equivalence_class = first_class(queue, CLASS_TURNED_DOWN);
    return equivalence_class ? class_first(equivalence_class) : NULL;
}

QuotaJob *line_head(const QuotaNode *queue)
{
    const EquivalenceClass *equivalence_class =
        first_class(queue, queue->spec->strict ? CLASS_TURNED_DOWN : CLASS_IN_LINE);
    return equivalence_class && equivalence_class->state == CLASS_IN_LINE
               ? class_first(equivalence_class)
               : NULL;
}

static EquivalenceClass *class_for(Quota *quota, const QuotaJob *job)
{
    ClassKey key = {job->state->queue,
                    job->rules,
                    job->request.at,
                    job->required.at,
                    job->likeness ? job->likeness : job,
                    job->priority};
    EquivalenceClass *equivalence_class = g_hash_table_lookup(quota->classes, &key);
    if (!equivalence_class) {
        equivalence_class = g_new(EquivalenceClass, 1);
        *equivalence_class = (EquivalenceClass){.key = key};
        g_hash_table_add(quota->classes, equivalence_class);
    }
    return equivalence_class;
}

/* The head of a strict line may withhold quota from the other queues. */
static bool leads_strict_line(const QuotaJob *job)
{
    return job->state->queue->spec->strict && line_first(job->state->queue) == job;
}

void line_join(Quota *quota, QuotaJob *job)
{
    JobState *state = job->state;
    state->queue = queue_of(quota, job, NULL);
    state->equivalence_class = state->queue ? class_for(quota, job) : NULL;
    if (!state->equivalence_class)
        return;
    state->turn = (HeapKey){.time = job->created, .order = job->order, .priority = job->priority};
    heap_put(&state->equivalence_class->members, &state->turn);
    if (class_first(state->equivalence_class) != job)
        return;
    class_move(state->equivalence_class, CLASS_IN_LINE);
    stir(quota, state->queue->tree);
    if (leads_strict_line(job))
        tree_changed(quota, state->queue->tree);
}

void line_quit(Quota *quota, QuotaJob *job)
{
    JobState *state = job->state;
    EquivalenceClass *equivalence_class = state->equivalence_class;
    if (!equivalence_class)
        return;
    if (leads_strict_line(job))
        tree_changed(quota, state->queue->tree);
    bool was_first = class_first(equivalence_class) == job;
    heap_remove(&equivalence_class->members, &state->turn);
    state->equivalence_class = NULL;
    if (!was_first)
        return;
    stir(quota, state->queue->tree);
    if (equivalence_class->members.count > 0) {
        class_move(equivalence_class, CLASS_IN_LINE);
    } else {
        heap_remove(&state->queue->classes[equivalence_class->state], &equivalence_class->turn);
        g_hash_table_remove(quota->classes, equivalence_class);
    }
}

static const QuotaJob *earlier(const QuotaJob *a, const QuotaJob *b)
{
    return !a || (b && heap_key_precedes(&b->state->turn, &a->state->turn)) ? b : a;
}

static const QuotaJob *first_head(const Tree *tree)
{
    const QuotaJob *next = NULL;
    for (guint i = 0; tree->stirred && i < tree->queues->len; i++)
        next = earlier(next, line_head(tree->queues->pdata[i]));
    return next;
}

/* A new holder can help too: its queue may now be over, or a flavor without room be full. */
static bool is_judged_long_ago(const EquivalenceClass *equivalence_class)
{
    return equivalence_class->judged != equivalence_class->key.queue->tree->version;
}

/* Judged again, it may withhold quota from those that were judged while it was set aside. */
static bool has_stale_strict_head(const Tree *tree)
{
    for (guint i = 0; i < tree->queues->len; i++) {
        const QuotaNode *queue = tree->queues->pdata[i];
        const EquivalenceClass *equivalence_class =
            queue->spec->strict ? first_class(queue, CLASS_TURNED_DOWN) : NULL;
        if (equivalence_class && equivalence_class->state != CLASS_IN_LINE &&
            is_judged_long_ago(equivalence_class))
            return true;
    }
    return false;
}

static bool is_behind_head(const EquivalenceClass *equivalence_class)
{
    const HeapKey *head = heap_first(&equivalence_class->key.queue->classes[CLASS_IN_LINE]);
    return head && heap_key_precedes(head, &equivalence_class->turn);
}

/* Heads that are still in line are stuck, and no cycle would get to those behind them. */
static void fall_asleep(Quota *quota, Tree *tree)
{
    for (guint i = 0; i < tree->queues->len; i++) {
        QuotaNode *queue = tree->queues->pdata[i];
        for (int state = CLASS_PARKED; state < CLASS_STATE_COUNT; state++)
            if (queue->classes[CLASS_IN_LINE].count > 0)
                recall(quota, queue, state, is_behind_head);
    }
    links_remove(&quota->awake, &tree->awake_link);
    tree->awake = tree->stirred = false;
}

const QuotaJob *quota_next(Quota *quota)
{
    const QuotaJob *next = NULL;
    LINKS_FOR_EACH (tree, quota->awake, Tree, awake_link) {
        const QuotaJob *head = first_head(tree);
        if (!head && tree->retried != tree->version) {
            tree->retried = tree->version;
            recall_in_tree(quota, tree, has_stale_strict_head(tree) ? NULL : is_judged_long_ago);
            head = first_head(tree);
        }
        if (!head)
            fall_asleep(quota, tree);
        next = earlier(next, head);
    }
    return next;
}
