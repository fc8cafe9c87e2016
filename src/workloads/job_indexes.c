#include "workloads/job_indexes.h"

#include "workloads/back_off.h"

/* No more run at once, so no more can be open below that of a loaded pod. */
enum { MOST_OPEN_INDEXES = 100000 };

static int by_index(const void *left, const void *right, G_GNUC_UNUSED void *context)
{
    const OpenIndex *a = left, *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

static int by_retry(const void *left, const void *right)
{
    const OpenIndex *a = left, *b = right;
    return a->retry_at != b->retry_at ? (a->retry_at < b->retry_at ? -1 : 1) : by_index(a, b, NULL);
}

JobIndexes *job_indexes_new(void)
{
    JobIndexes *indexes = g_new0(JobIndexes, 1);
    indexes->waiting = g_tree_new_full(by_index, NULL, g_free, NULL);
    indexes->retries = g_tree_new(by_retry);
    indexes->running = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    indexes->failed = g_tree_new_full(by_index, NULL, g_free, NULL);
    return indexes;
}

/* The caller then owns it. */
static OpenIndex *take_waiting(JobIndexes *indexes, OpenIndex *index)
{
    g_tree_remove(indexes->retries, index);
    g_tree_steal(indexes->waiting, index);
    return index;
}

static OpenIndex *put(JobIndexes *indexes, OpenIndex *index)
{
    if (index->pod) {
        g_hash_table_replace(indexes->running, &index->pod, index);
    } else if (index->has_failed) {
        g_tree_replace(indexes->failed, index, index);
    } else {
        OpenIndex *twin = g_tree_lookup(indexes->waiting, index);
        if (twin)
            g_free(take_waiting(indexes, twin));
        g_tree_insert(indexes->waiting, index, index);
        g_tree_insert(indexes->retries, index, index);
    }
    return index;
}

void job_indexes_put(JobIndexes *indexes, OpenIndex index)
{
    put(indexes, g_memdup2(&index, sizeof index));
}

/* It passes over those that the Job's status has as ended. */
static OpenIndex *open_next(JobIndexes *indexes, const Binding *binding)
{
    const WorkloadSpec *job = binding_workload(binding);
    int32_t end = job_status_end(binding);
    for (const IndexRange *ended;
         indexes->next < end &&
         ((ended = index_ranges_find(job->completed_indexes, indexes->next)) ||
          (ended = index_ranges_find(job->failed_indexes, indexes->next)));)
        indexes->next = MIN(ended->last + 1, end);
    OpenIndex *index = g_new(OpenIndex, 1);
    *index = (OpenIndex){.index = indexes->next};
    indexes->next += indexes->next < INT32_MAX;
    return put(indexes, index);
}

OpenIndex *job_index_after(Work *work, int32_t index)
{
    JobIndexes *indexes = work->status.indexes;
    GTreeNode *node = g_tree_upper_bound(indexes->waiting, &(OpenIndex){.index = index});
    return node ? g_tree_node_value(node) : open_next(indexes, work->binding);
}

static int by_pointed_index(const void *left, const void *right)
{
    return by_index(*(OpenIndex *const *)left, *(OpenIndex *const *)right, NULL);
}

Time job_indexes_gather_due(const JobIndexes *indexes, Time now, GPtrArray *due)
{
    GTreeNode *at = g_tree_node_first(indexes->retries);
    for (; at && ((const OpenIndex *)g_tree_node_key(at))->retry_at <= now;
         at = g_tree_node_next(at))
        g_ptr_array_add(due, g_tree_node_key(at));
    g_ptr_array_sort(due, by_pointed_index);
    return at ? ((const OpenIndex *)g_tree_node_key(at))->retry_at : NEVER;
}

void job_index_delay(Work *work, OpenIndex *waiting, Time until)
{
    take_waiting(work->status.indexes, waiting)->retry_at = until;
    put(work->status.indexes, waiting);
}

int32_t job_indexes_drop_waiting(JobIndexes *indexes, int32_t first)
{
    int32_t count = 0;
    for (GTreeNode *at; (at = g_tree_lower_bound(indexes->waiting, &(OpenIndex){.index = first}));
         count++)
        g_free(take_waiting(indexes, g_tree_node_key(at)));
    return count;
}

void job_index_begin(Work *work, OpenIndex *index, const Pod *pod)
{
    take_waiting(work->status.indexes, index);
    index->pod = pod->timer.order;
    put(work->status.indexes, index);
}

/* The one that its label names, or else the lowest that is free. */
static OpenIndex *index_of_loaded(Work *work, const Pod *pod)
{
    JobIndexes *indexes = work->status.indexes;
    Sym label = labels_get(pod->shape->labels, SYM_POD_INDEX);
    gint64 number = -1;
    if (label)
        g_ascii_string_to_signed(label, 10, 0, INT32_MAX - 1, &number, NULL);
    while (indexes->next <= number && g_tree_nnodes(indexes->waiting) < MOST_OPEN_INDEXES)
        open_next(indexes, work->binding);
    OpenIndex *named = g_tree_lookup(indexes->waiting, &(OpenIndex){.index = (int32_t)number});
    if (named && pod->object) {
        named->failures = (int32_t)((const WorkloadSpec *)pod->object->spec)->index_failures;
        named->attempts = MIN(named->failures, MOST_REFUSALS);
    }
    return named ? named : job_index_after(work, -1);
}

static void count_successes(Work *work, IndexRanges succeeded)
{
    SuccessRules rules = binding_workload(work->binding)->policy->success_rules;
    for (size_t i = 0; i < rules.count; i++) {
        int32_t *count = &work->status.indexes->successes[i];
        *count += index_ranges_overlap(succeeded,
                                       rules.at[i].indexes.count ? rules.at[i].indexes : succeeded);
        work->status.meets_success_policy |= *count > 0 && *count >= rules.at[i].count;
    }
}

JobIndexes *job_indexes_ensure(Work *work)
{
    if (work->status.indexes)
        return work->status.indexes;
    const WorkloadSpec *job = binding_workload(work->binding);
    JobIndexes *indexes = work->status.indexes = job_indexes_new();
    IndexRange lowest = {0, work->sets[0].status.succeeded - 1};
    if (job->completed_indexes.count == 0)
        indexes->next = lowest.last + 1;
    count_successes(work, indexes->next > 0 ? (IndexRanges){&lowest, 1} : job->completed_indexes);
    FOR_EACH_POD (pod, work)
        if (pod_is_active(pod) || pod->fails_at_exit)
            job_index_begin(work, index_of_loaded(work, pod), pod);
    return indexes;
}

OpenIndex *job_index_held_by(const Pod *pod)
{
    return g_hash_table_lookup(pod->work->status.indexes->running, &pod->timer.order);
}

int32_t job_index_of(const Pod *pod)
{
    const OpenIndex *index = job_index_held_by(pod);
    return index ? index->index : -1;
}

OpenIndex *job_index_give_back(const Pod *pod)
{
    JobIndexes *indexes = pod->work->status.indexes;
    OpenIndex *index = job_index_held_by(pod);
    if (!index)
        return NULL;
    if (index->index == DROPPED_INDEX) {
        g_hash_table_remove(indexes->running, &pod->timer.order);
        return NULL;
    }
    g_hash_table_steal(indexes->running, &index->pod);
    index->pod = 0;
    return put(indexes, index);
}

bool job_index_succeed(const Pod *pod)
{
    JobIndexes *indexes = job_indexes_ensure(pod->work);
    int32_t index = job_index_of(pod);
    if (index >= 0 && index != DROPPED_INDEX)
        count_successes(pod->work, (IndexRanges){&(IndexRange){index, index}, 1});
    g_hash_table_remove(indexes->running, &pod->timer.order);
    return index != DROPPED_INDEX;
}

void job_index_fail(Work *work, OpenIndex *waiting)
{
    take_waiting(work->status.indexes, waiting);
    waiting->has_failed = true;
    put(work->status.indexes, waiting);
    work->sets[0].status.failed_indexes++;
    work->binding->progress.failed_indexes++;
}
