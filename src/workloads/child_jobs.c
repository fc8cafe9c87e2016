#include "workloads/child_jobs.h"

static int by_number(const void *left, const void *right, G_GNUC_UNUSED void *context)
{
    const ChildJob *a = left, *b = right;
    if (a->set != b->set)
        return a->set < b->set ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

GangStatus *gang_status_of(Work *work)
{
    if (!work->status.gang) {
        GangStatus status = {.jobs = g_tree_new_full(by_number, NULL, g_free, NULL),
                             .short_jobs = g_tree_new_with_data(by_number, NULL),
                             .delayed.at = NEVER};
        work->status.gang = g_memdup2(&status, sizeof status);
    }
    return work->status.gang;
}

const GangSetPolicy *gang_set_policy(const Binding *binding, unsigned set)
{
    static const GangSetPolicy replaces_pods;
    GangSetPolicies sets = binding_grouping(binding)->gang->sets;
    return set < sets.count ? &sets.at[set] : &replaces_pods;
}

static uint32_t job_size(const Work *work, unsigned set)
{
    return (uint32_t)MAX(1, gang_set_policy(work->binding, set)->job_size);
}

static uint32_t job_count(const Work *work, unsigned set)
{
    return MAX(1, (uint32_t)work->sets[set].spec.count / job_size(work, set));
}

static uint32_t number_at(const Work *work, unsigned set, uint32_t ordinal)
{
    return ordinal / job_size(work, set) % job_count(work, set);
}

/* A loaded pod has no ordinal, but JobSet has labelled it. */
uint32_t child_job_number(const Pod *pod)
{
    guint64 number = number_at(pod->work, pod->set, pod->ordinal);
    if (pod->object)
        FOR_EACH (label, pod->object->labels)
            if (g_str_equal(label->key, "jobset.sigs.k8s.io/job-index"))
                g_ascii_string_to_unsigned(label->value, 10, 0, INT32_MAX, &number, NULL);
    return (uint32_t)number;
}

static ChildJob *ensure(Work *work, ChildJob job)
{
    GangStatus *gang = gang_status_of(work);
    ChildJob *known = g_tree_lookup(gang->jobs, &job);
    if (!known) {
        known = g_memdup2(&job, sizeof job);
        g_tree_insert(gang->jobs, known, known);
    }
    return known;
}

ChildJob *child_job_of(const Pod *pod)
{
    return ensure(pod->work, (ChildJob){pod->set, .number = child_job_number(pod)});
}

void child_job_restore(Work *work, ChildJob job)
{
    ChildJob *own = ensure(work, job);
    if (own->vacancies > 0)
        g_tree_insert(work->status.gang->short_jobs, own, own);
}

void child_job_add_vacancy(Work *work, ChildJob *job)
{
    job->vacancies++;
    g_tree_insert(work->status.gang->short_jobs, job, job);
}

static ChildJob *first_short_job(const Work *work, unsigned set)
{
    const GangStatus *gang = work->status.gang;
    GTreeNode *node = gang ? g_tree_lower_bound(gang->short_jobs, &(ChildJob){.set = set}) : NULL;
    ChildJob *job = node ? g_tree_node_key(node) : NULL;
    return job && job->set == set ? job : NULL;
}

void child_jobs_fill_vacancy(Work *work, unsigned set)
{
    ChildJob *job = first_short_job(work, set);
    if (!job)
        return;
    if (--job->vacancies == 0)
        g_tree_remove(work->status.gang->short_jobs, job);
    uint32_t size = job_size(work, set), count = job_count(work, set);
    uint32_t *next = &work->sets[set].status.next_ordinal;
    uint32_t ahead = (job->number + count - number_at(work, set, *next)) % count;
    if (ahead > 0)
        *next = (*next / size + ahead) * size;
}

void child_jobs_drop_vacancies(Work *work, unsigned set)
{
    for (ChildJob *job; (job = first_short_job(work, set));) {
        job->vacancies = 0;
        g_tree_remove(work->status.gang->short_jobs, job);
    }
}

void child_jobs_forget(Work *work)
{
    g_tree_remove_all(work->status.gang->short_jobs);
    g_tree_remove_all(work->status.gang->jobs);
}
