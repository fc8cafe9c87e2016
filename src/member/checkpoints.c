#include "member/checkpoints.h"

#include "state/state.h"
#include "state/workload_ops.h"
#include "util/numbers.h"

enum { NO_IDENTITY = -1 };

/* Among equals, the one that has got furthest is taken first. */
static int in_order(const void *left, const void *right, G_GNUC_UNUSED void *context)
{
    const Checkpoint *a = left, *b = right;
    return a->set != b->set             ? COMPARE(a->set, b->set)
           : a->identity != b->identity ? COMPARE(a->identity, b->identity)
           : a->kept != b->kept         ? COMPARE(b->kept, a->kept)
                                        : COMPARE(a->pod, b->pod);
}

static Checkpoint *put(Work *work, Checkpoint checkpoint, bool is_left)
{
    if (!work->checkpoints) {
        work->checkpoints = g_new(Checkpoints, 1);
        *work->checkpoints =
            (Checkpoints){g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free),
                          g_tree_new_full(in_order, NULL, g_free, NULL)};
    }
    Checkpoint *own = g_memdup2(&checkpoint, sizeof checkpoint);
    if (is_left)
        g_tree_replace(work->checkpoints->left, own, own);
    else
        g_hash_table_replace(work->checkpoints->running, &own->pod, own);
    return own;
}

void checkpoint_restore(Work *work, Checkpoint checkpoint, bool is_left)
{
    put(work, checkpoint, is_left);
}

static Checkpoint *find(const Pod *pod)
{
    const Checkpoints *all = pod->work->checkpoints;
    return all ? g_hash_table_lookup(all->running, &pod->timer.order) : NULL;
}

static int64_t identity_of(const Pod *pod)
{
    const JobIndexes *indexes = pod->work->status.indexes;
    const OpenIndex *held =
        indexes ? g_hash_table_lookup(indexes->running, &pod->timer.order) : NULL;
    if (held)
        return held->index;
    return pod->work->binding->spec.ops->has_stable_names ? (int64_t)pod->ordinal : NO_IDENTITY;
}

static Checkpoint *ensure(const Pod *pod)
{
    Checkpoint *own = find(pod);
    return own ? own
               : put(pod->work,
                     (Checkpoint){pod->timer.order, .set = pod->set, .identity = identity_of(pod)},
                     false);
}

Time checkpoint_of_pod(const Pod *pod)
{
    const Checkpoint *own = find(pod);
    return own ? own->kept : 0;
}

Time pod_work_saved(const Engine *engine, const Pod *pod)
{
    Time kept = checkpoint_of_pod(pod);
    if (!pod_shows_ready(pod) || pod->ready_at > engine->now)
        return kept;
    Time reached = binding_work_kept(pod->work->binding, kept + engine->now - pod->ready_at);
    return MAX(kept, reached);
}

void checkpoint_save(const Engine *engine, const Pod *pod)
{
    ensure(pod)->kept = pod_work_saved(engine, pod);
}

void checkpoint_identify(const Pod *pod)
{
    ensure(pod);
}

static void hand_over(const Engine *engine, const Pod *pod)
{
    Checkpoint left = *ensure(pod);
    left.kept = pod_work_saved(engine, pod);
    left.is_handed_over = false;
    if (left.kept > 0)
        put(pod->work, left, true);
}

void checkpoint_leave(const Engine *engine, const Pod *pod)
{
    if (!ensure(pod)->is_handed_over || pod->work->target.assigned)
        hand_over(engine, pod);
    checkpoint_forget(pod);
}

void checkpoint_forget(const Pod *pod)
{
    if (pod->work->checkpoints)
        g_hash_table_remove(pod->work->checkpoints->running, &pod->timer.order);
}

/* During a graceful eviction, the successors start while the pods that they replace still run. */
static void hand_over_all(const Engine *engine, const Work *lingering)
{
    FOR_EACH_POD (pod, lingering) {
        if (pod->state != POD_RUNNING)
            continue;
        if (ensure(pod)->is_handed_over)
            return;
        hand_over(engine, pod);
        ensure(pod)->is_handed_over = true;
    }
}

/* Takes the first that is left in the set with an identity in that range. Returns its work, or 0.
 */
static Time take(const Work *work, unsigned set, int64_t least, int64_t most)
{
    Checkpoint first = {.kept = NEVER, .set = set, .identity = least};
    GTreeNode *node =
        work->checkpoints ? g_tree_lower_bound(work->checkpoints->left, &first) : NULL;
    const Checkpoint *found = node ? g_tree_node_key(node) : NULL;
    if (!found || found->set != set || found->identity > most)
        return 0;
    Time kept = found->kept;
    g_tree_remove(work->checkpoints->left, found);
    return kept;
}

static Time take_for(const Work *work, unsigned set, int64_t identity)
{
    Time kept = take(work, set, identity, identity);
    return kept > 0 ? kept : take(work, set, NO_IDENTITY, NO_IDENTITY);
}

/* Each member numbers its pods by itself, so an identity holds only while its member stays. */
static Time take_from_others(const Engine *engine, const Pod *pod, int64_t identity)
{
    Time kept = 0;
    FOR_EACH_WORK (work, pod->work->binding) {
        if (work == pod->work || (work->target.assigned && binding_is_duplicated(work->binding)))
            continue;
        if (work->spec.phase == WORK_LINGERING)
            hand_over_all(engine, work);
        kept = take_for(work, pod->set, work->target.assigned ? NO_IDENTITY : identity);
        if (kept == 0 && !work->target.assigned)
            kept = take(work, pod->set, 0, INT64_MAX);
        if (kept > 0)
            break;
    }
    return kept;
}

void checkpoint_resume(const Engine *engine, const Pod *pod)
{
    const Binding *binding = pod->work->binding;
    int64_t identity = identity_of(pod);
    Time kept = take_for(pod->work, pod->set, identity);
    if (kept == 0 && binding->status.announced &&
        (!binding_is_duplicated(binding) || pod->work->status.replaces_copy))
        kept = take_from_others(engine, pod, identity);
    if (kept > 0)
        ensure(pod)->kept = kept;
}
