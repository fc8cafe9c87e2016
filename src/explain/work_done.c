#include "explain/work_done.h"

#include "member/checkpoints.h"
#include "member/gang_clock.h"
#include "state/state.h"

static void take_if_behind(WorkDone *least, Time done, Time saved)
{
    if (done < least->done) {
        least->done = done;
        least->saved = saved;
    }
}

/* Its copies work apart. One that has never been whole may have no clock. */
static void ask_copies_of_gang(const Engine *engine, const Binding *binding, WorkDone *least)
{
    FOR_EACH_WORK (work, binding) {
        if (!work->target.assigned)
            continue;
        const Work *predecessor = gang_predecessor(engine, work);
        if (predecessor)
            take_if_behind(least, gang_work_saved(engine, predecessor),
                           gang_work_saved(engine, predecessor));
        else
            take_if_behind(least, work->clock ? gang_work_done(engine, work) : 0,
                           work->clock ? gang_work_saved(engine, work) : 0);
    }
}

/* While it does no work, it stands at the latest checkpoint that any member has. */
static void ask_gang(const Engine *engine, const Binding *binding, WorkDone *progress)
{
    progress->done = 0;
    FOR_EACH_WORK (work, binding) {
        if (!work->clock)
            continue;
        progress->done = MAX(progress->done, gang_work_done(engine, work));
        progress->saved = MAX(progress->saved, gang_work_saved(engine, work));
    }
}

static void ask_pods(const Engine *engine, const Work *work, WorkDone *least)
{
    FOR_EACH_POD (pod, work) {
        if (pod->state != POD_RUNNING)
            continue;
        Time since = pod_shows_ready(pod) ? MIN(pod->ready_at, engine->now) : engine->now;
        take_if_behind(least, checkpoint_of_pod(pod) + engine->now - since,
                       pod_work_saved(engine, pod));
    }
    for (GTreeNode *node = work->checkpoints ? g_tree_node_first(work->checkpoints->left) : NULL;
         node; node = g_tree_node_next(node)) {
        const Checkpoint *left = g_tree_node_key(node);
        take_if_behind(least, left->kept, left->kept);
    }
}

WorkDone engine_work_done(const Engine *engine, const Binding *binding)
{
    bool is_gang = binding_grouping(binding)->gang != NULL;
    if ((!is_gang && !binding_pods_save_work(binding)) || binding_has_ended(binding))
        return (WorkDone){0};
    const Annotations *annotations = binding_annotations(binding);
    WorkDone progress = {true, NEVER, 0, annotations->run_for,
                         annotations->checkpoint_every > 0 ? annotations->checkpoint_every : NEVER};
    if (is_gang && binding_is_duplicated(binding) && binding_has_targets(binding))
        ask_copies_of_gang(engine, binding, &progress);
    else if (is_gang)
        ask_gang(engine, binding, &progress);
    else
        FOR_EACH_WORK (work, binding)
            ask_pods(engine, work, &progress);
    if (progress.done == NEVER)
        progress.done = 0;
    return progress;
}
