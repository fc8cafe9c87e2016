#include "workloads/elastic_job.h"

#include "member/pods.h"
#include "workloads/deletion_queue.h"
#include "workloads/job_indexes.h"

typedef struct {
    int32_t succeeded, failed;
} EndedIndexes;

/* Those from `first` to before `end` that the Job was loaded with. */
static EndedIndexes ended_in_status(const Binding *binding, int32_t first, int32_t end)
{
    const WorkloadSpec *job = binding_workload(binding);
    IndexRanges span = {&(IndexRange){first, MIN(end, job_status_end(binding)) - 1}, 1};
    return (EndedIndexes){index_ranges_overlap(job->completed_indexes, span),
                          index_ranges_overlap(job->failed_indexes, span)};
}

static void lessen(int32_t *count, int32_t by)
{
    *count -= CLAMP(by, 0, *count);
}

static void forget_in_binding(Binding *binding, EndedIndexes ended)
{
    lessen(&binding->progress.succeeded, ended.succeeded);
    lessen(&binding->progress.failed_indexes, ended.failed);
}

static void forget_in_work(Work *work, EndedIndexes ended)
{
    lessen(&work->sets[0].status.succeeded, ended.succeeded);
    lessen(&work->sets[0].status.failed_indexes, ended.failed);
    /* A rule that names its indexes has none beyond the completions. */
    SuccessRules rules = binding_workload(work->binding)->policy->success_rules;
    for (size_t i = 0; i < rules.count; i++)
        if (rules.at[i].indexes.count == 0)
            lessen(&work->status.indexes->successes[i], ended.succeeded);
}

/* Returns how many there were, as does the next. */
static int32_t remove_from(GTree *tree, int32_t first)
{
    int32_t count = 0;
    for (GTreeNode *node; (node = g_tree_lower_bound(tree, &(OpenIndex){.index = first})); count++)
        g_tree_remove(tree, g_tree_node_key(node));
    return count;
}

/* A paused member is not told, so its pods run on. */
static int32_t drop_pods_from(Engine *engine, Work *work, int32_t first)
{
    int32_t count = 0;
    FOR_EACH_POD (pod, work) {
        OpenIndex *index = job_index_held_by(pod);
        if (!index || index->index < first)
            continue;
        count += index->index != DROPPED_INDEX;
        index->index = DROPPED_INDEX;
        if (binding_is_paused_in(work->binding, work->cluster))
            continue;
        job_index_give_back(pod);
        if (pod_is_active(pod))
            pod_evict(engine, pod, "its index is beyond the Job's completions");
        else
            pod_remove_finalizer(pod);
    }
    return count;
}

/* Returns those that had ended in this member. */
static EndedIndexes drop_indexes_from(Engine *engine, Work *work, int32_t first)
{
    JobIndexes *indexes = job_indexes_ensure(work);
    deletion_queues_forget(work);
    int32_t running = drop_pods_from(engine, work, first);
    int32_t waiting = job_indexes_drop_waiting(indexes, first);
    int32_t failed = remove_from(indexes->failed, first);
    EndedIndexes loaded = ended_in_status(work->binding, first, indexes->next);
    int32_t begun = MAX(0, indexes->next - first) - loaded.succeeded - loaded.failed;
    indexes->next = MIN(indexes->next, first);
    return (EndedIndexes){begun - running - waiting - failed, failed};
}

static int64_t indexes_taken(const Work *work)
{
    const WorkSet *own = &work->sets[0];
    return (int64_t)own->counts.active + own->status.succeeded + own->status.failed_indexes;
}

/* Each member numbers its indexes from 0, so those that divide the Job divide its completions too:
 * in proportion to the indexes that they have taken. */
void elastic_job_shrink(Engine *engine, Binding *binding)
{
    int32_t completions = binding_workload(binding)->completions;
    EndedIndexes loaded = ended_in_status(binding, completions, INT32_MAX);
    int64_t all_taken = 0;
    FOR_EACH_WORK (work, binding)
        all_taken += indexes_taken(work);
    int64_t undivided = completions;
    FOR_EACH_WORK (work, binding) {
        int64_t taken = indexes_taken(work);
        if (taken == 0 && !work->status.indexes && !work->pods.first)
            continue;
        int64_t share = completions;
        if (taken > 0 && all_taken > 0 && !binding_is_duplicated(binding)) {
            share = (undivided * taken + all_taken - 1) / all_taken;
            undivided -= share;
            all_taken -= taken;
        }
        EndedIndexes ended = drop_indexes_from(engine, work, (int32_t)share);
        forget_in_work(work, ended);
        forget_in_work(work, loaded);
        forget_in_binding(binding, ended);
    }
    forget_in_binding(binding, loaded);
    if (!binding_is_duplicated(binding))
        binding->progress.succeeded = MIN(binding->progress.succeeded, completions);
    binding->progress.least_completions = MIN(job_status_end(binding), completions);
}
