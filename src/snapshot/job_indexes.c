/* job_indexes.c - the indexes of a Job in one member. */
#include "workloads/job_indexes.h"

#include "snapshot/saved.h"

/* clang-format off */
SAVED_FORM(indexes_form, JobIndexes,
    REQUIRED("nextIndex", JobIndexes, next, COUNT));

SAVED_FORM(open_index_form, OpenIndex,
    REQUIRED("index", OpenIndex, index, COUNT),
    OPTIONAL("failures", OpenIndex, failures, COUNT),
    OPTIONAL("attempts", OpenIndex, attempts, COUNT),
    OPTIONAL("pod", OpenIndex, pod, COUNT),
    OPTIONAL("retryAt", OpenIndex, retry_at, TIME),
    OPTIONAL("failed", OpenIndex, has_failed, FLAG));
/* clang-format on */

typedef struct {
    int32_t count;
} Successes;

SAVED_FORM(successes_form, Successes, OPTIONAL("count", Successes, count, COUNT));

static gboolean append(void *index, G_GNUC_UNUSED void *same, void *all)
{
    g_array_append_vals(all, index, 1);
    return FALSE;
}

void indexes_save(Saving *saving, const Work *work)
{
    const JobIndexes *indexes = work->status.indexes;
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(OpenIndex));
    g_tree_foreach(indexes->waiting, append, open);
    FOR_EACH_POD (pod, work) {
        const OpenIndex *held = job_index_held_by(pod);
        if (held)
            g_array_append_vals(open, held, 1);
    }
    g_tree_foreach(indexes->failed, append, open);
    size_t rules = MOST_JOB_RULES;
    while (rules > 0 && indexes->successes[rules - 1] == 0)
        rules--;
    fields_save(saving, &indexes_form, indexes, NULL);
    items_save(saving, "openIndexes", &open_index_form, open->data, open->len);
    items_save(saving, "successes", &successes_form, indexes->successes, rules);
}

void indexes_restore(Restoring *restoring, Work *work, const Value *saved)
{
    const WorkloadSpec *job = binding_workload(work->binding);
    if (!value_get(saved, "nextIndex") ||
        !saved_check(restoring, job && job_is_indexed(job), "it cannot have indexes"))
        return;
    JobIndexes *indexes = work->status.indexes = job_indexes_new();
    fields_restore(restoring, saved, &indexes_form, indexes);
    g_autoptr(GArray) open = items_restore(restoring, saved, "openIndexes", &open_index_form);
    for (guint i = 0; open && i < open->len; i++)
        job_indexes_put(indexes, g_array_index(open, OpenIndex, i));
    g_autoptr(GArray) successes = items_restore(restoring, saved, "successes", &successes_form);
    for (guint i = 0; successes && i < MIN(successes->len, MOST_JOB_RULES); i++)
        indexes->successes[i] = g_array_index(successes, Successes, i).count;
}
