#include "workloads/job_failures.h"

#include "state/bindings.h"
#include "workloads/back_off.h"
#include "workloads/job_indexes.h"
#include "workloads/progress.h"

/* A pod has conditions on its readiness only once it has a node. */
static bool matches(const FailureRule *rule, const Pod *pod, bool was_killed)
{
    return (rule->on_disrupted && pod->disrupted) || (rule->on_kill && was_killed) ||
           (rule->condition && pod->bound);
}

/* This follows matchPodFailurePolicy. */
static const FailureRule *first_match(const JobPolicy *policy, const Pod *pod, bool was_killed)
{
    if (policy)
        FOR_EACH (rule, policy->failure_rules)
            if (matches(rule, pod, was_killed))
                return rule;
    return NULL;
}

FailureAction job_failure_action(const JobPolicy *policy, const Pod *pod, bool was_killed)
{
    const FailureRule *rule = first_match(policy, pod, was_killed);
    return rule ? (FailureAction)rule->action : ACTION_COUNT;
}

static const char *fail_job_message(Pool *pool, const JobPolicy *policy, const FailureRule *rule,
                                    const Pod *pod)
{
    const char *condition =
        rule->on_disrupted && pod->disrupted ? "DisruptionTarget" : rule->condition;
    return pool_sym_printf(pool, "PodFailurePolicy: Pod %s %s%s matching FailJob rule at index %td",
                           pod_name(pod).text,
                           condition ? "has condition " : "failed with exit code 137",
                           condition ? condition : "", rule - policy->failure_rules.at);
}

/* Until the controller has let go of a failed pod, it works out the delay anew. So the delay begins
 * again if a deleted pod exits before it is over. */
static Time retry_time(PodFailure failure, int32_t attempts, bool keeps_pod)
{
    Time delay = back_off_delay(attempts, LONGEST_JOB_BACK_OFF);
    bool begins_again = keeps_pod && failure.exits_at < failure.finished_at + delay;
    return (begins_again ? failure.exits_at : failure.finished_at) + delay;
}

static void count_against_index(Engine *engine, const Pod *pod, FailureAction action, int32_t limit,
                                PodFailure failure)
{
    OpenIndex *index = job_index_give_back(pod);
    if (!index)
        return;
    index->failures += action != ACTION_IGNORE;
    index->attempts += index->attempts < MOST_REFUSALS;
    job_index_delay(pod->work, index, retry_time(failure, index->attempts, true));
    if (action != ACTION_FAIL_INDEX && index->failures <= limit)
        return;
    job_index_fail(pod->work, index);
    binding_enqueue(engine, pod->work->binding, REASON_PROGRESS);
}

void job_pod_failed(Engine *engine, const Pod *pod, PodFailure failure)
{
    Work *work = pod->work;
    const WorkloadSpec *job = binding_workload(work->binding);
    const FailureRule *rule = first_match(job->policy, pod, failure.was_killed);
    FailureAction action = rule ? (FailureAction)rule->action : ACTION_COUNT;
    BackOff *back_off = back_off_of(work);
    back_off->last_refusal = failure.why;
    back_off->failures += action != ACTION_IGNORE;
    work->binding->progress.failures += action != ACTION_IGNORE;
    if (action == ACTION_FAIL_JOB && !back_off->fatal)
        back_off->fatal = fail_job_message(engine->pool, job->policy, rule, pod);
    if (job_is_indexed(job))
        job_indexes_ensure(work);
    if (job->policy && job->policy->limit_per_index >= 0) {
        count_against_index(engine, pod, action, job->policy->limit_per_index, failure);
        return;
    }
    if (work->status.indexes)
        job_index_give_back(pod);
    /* An ignored failure lengthens the delay like any other. */
    back_off->refusals = MIN(back_off->refusals + 1, MOST_REFUSALS);
    if (back_off->failed_at == engine->now)
        failure.finished_at = MAX(failure.finished_at, back_off->finished_at);
    back_off->failed_at = engine->now;
    back_off->finished_at = failure.finished_at;
    /* It cannot record a failure while it waits and some pod is ready, as the API server refuses
     * the status that it then writes. */
    bool keeps_pod = work->sets[0].counts.ready > pod->ready;
    back_off->replace_at = retry_time(failure, back_off->refusals, keeps_pod);
}

/* Once it wants no further pod it no longer waits, and so lets go of one that has yet to exit. */
void job_record_failures(const Engine *engine, Work *work)
{
    BackOff *back_off = work->status.back_off;
    if (!work_backs_off(work, engine->now) || back_off->refusals == 0 ||
        work->sets[0].counts.active <
            work_pods_desired(work, 0, workload_pods_to_begin(work->binding, 0)))
        return;
    Time delay = back_off_delay(back_off->refusals, LONGEST_JOB_BACK_OFF);
    if (engine->now < back_off->replace_at - delay)
        back_off->replace_at = back_off->finished_at + delay;
}

/* The limits hold in each member by itself. What it had before it came to any counts in each. */
const char *job_failure(const Binding *binding)
{
    const WorkloadSpec *job = binding_workload(binding);
    int64_t most = 0, earlier = binding->progress.failures;
    int64_t most_indexes = 0, earlier_indexes = binding->progress.failed_indexes;
    FOR_EACH_WORK (work, binding) {
        if (work->status.back_off && work->status.back_off->fatal)
            return work->status.back_off->fatal;
        most = greater(most, work_failures(work));
        earlier -= work_failures(work);
        most_indexes = greater(most_indexes, work->sets[0].status.failed_indexes);
        earlier_indexes -= work->sets[0].status.failed_indexes;
    }
    if (most + earlier > job->backoff_limit)
        return "BackoffLimitExceeded: Job has reached the specified backoff limit";
    if (binding->progress.failed_indexes == 0)
        return NULL;
    if (job->policy && most_indexes + earlier_indexes > job->policy->max_failed_indexes)
        return "MaxFailedIndexesExceeded: Job has exceeded the specified maximal number of failed "
               "indexes";
    return workload_is_complete(binding) ? "FailedIndexes: Job has failed indexes" : NULL;
}
