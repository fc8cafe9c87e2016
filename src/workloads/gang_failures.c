#include "workloads/gang_failures.h"

#include "member/busy_works.h"
#include "member/pods.h"
#include "state/bindings.h"
#include "util/numbers.h"
#include "workloads/back_off.h"
#include "workloads/child_jobs.h"
#include "workloads/job_failures.h"

#define ALL_SETS UINT64_MAX

static void wait_until(Work *work, Time time)
{
    BackOff *back_off = back_off_of(work);
    back_off->replace_at = greater(back_off->replace_at, time);
}

/* Returns how the pod's Job has failed, or GANG_EVENTS if it goes on. */
static GangEvent count_against_job(const Pod *pod, const GangSetPolicy *policy, PodFailure failure)
{
    ChildJob *job = child_job_of(pod);
    child_job_add_vacancy(pod->work, job);
    if (job->restarts)
        return GANG_EVENTS;
    /* Under a podFailurePolicy, a Job waits for the kubelet to kill a pod that was deleted. */
    FailureAction action = job_failure_action(policy->job_policy, pod,
                                              failure.was_killed || failure.exits_at != NEVER);
    job->failures += action != ACTION_IGNORE;
    job->attempts += job->attempts < MOST_REFUSALS;
    if (action == ACTION_FAIL_JOB)
        return GANG_POD_FAILURE_POLICY;
    if (action == ACTION_FAIL_INDEX || job->failures > policy->backoff_limit)
        return GANG_BACKOFF_LIMIT_EXCEEDED;
    Time ended =
        policy->awaits_exit && failure.exits_at != NEVER ? failure.exits_at : failure.finished_at;
    wait_until(pod->work, ended + back_off_delay(job->attempts, LONGEST_JOB_BACK_OFF));
    return GANG_EVENTS;
}

/* What a policy responds to. */
typedef struct {
    Work *work;
    unsigned set;
    GangEvent event;
    const Pod *pod; /* NULL after a timeout */
} Incident;

static const GangSetPolicy *policy_of(Incident incident)
{
    return gang_set_policy(incident.work->binding, incident.set);
}

static void count_failure(Work *work)
{
    back_off_of(work)->failures++;
    work->binding->progress.failures++;
}

static void fail(Engine *engine, Incident incident, const char *limit_name)
{
    static const char *const causes[GANG_EVENTS] = {
        "was deleted or evicted", "was failed by its kubelet", "stayed pending",
        "took its Job past its backoffLimit", "failed its Job by its podFailurePolicy"};
    BackOff *back_off = back_off_of(incident.work);
    if (!back_off->fatal)
        back_off->fatal =
            pool_sym_printf(engine->pool, "%s%s %s, and %s %s", incident.pod ? "pod " : "a pod",
                            incident.pod ? pod_name(incident.pod).text : "", causes[incident.event],
                            limit_name ? limit_name : "its policy",
                            limit_name ? "allows no further restart" : "then fails the workload");
}

static void restart(Engine *engine, Incident incident, GangAction action)
{
    const GangPolicy *policy = binding_grouping(incident.work->binding)->gang;
    GangStatus *gang = gang_status_of(incident.work);
    bool counts = action != GANG_RESTART_FREELY && action != GANG_RESTART_JOB_FREELY;
    if (counts && gang->restarts++ >= policy->max_restarts) {
        fail(engine, incident, policy->limit_name);
    } else if (incident.pod && (action == GANG_RESTART_JOB || action == GANG_RESTART_JOB_FREELY)) {
        child_job_of(incident.pod)->restarts = gang->restarts_jobs = true;
    } else if (action == GANG_RESTART_SET) {
        gang->restarting_sets |= UINT64_C(1) << incident.set;
    } else if (action != GANG_RESTART_POD) {
        gang->restarting_sets = ALL_SETS;
        Time wait = amount_times(policy->retry_interval, gang->restarts);
        wait_until(incident.work, engine->now + lesser(wait, LONGEST_RUN));
    }
}

static void act(Engine *engine, Incident incident)
{
    GangAction action = (GangAction)policy_of(incident)->actions[incident.event];
    if (action == GANG_FAIL)
        fail(engine, incident, NULL);
    else if (action == GANG_COMPLETE)
        incident.work->status.meets_success_policy = true;
    else if (action != GANG_REPLACE_POD)
        restart(engine, incident, action);
}

/* False if its policy has no timeout. */
static bool delay(const Engine *engine, Incident incident)
{
    Time timeout = policy_of(incident)->timeouts[incident.event];
    if (timeout > 0 && engine->now + timeout < gang_timeout(incident.work))
        gang_status_of(incident.work)->delayed =
            (DelayedAction){engine->now + timeout, incident.set, incident.event};
    return timeout > 0;
}

void gang_watch_pending_pods(const Engine *engine, Work *work, unsigned set)
{
    if (work->sets[set].counts.bound < work->sets[set].counts.active &&
        work->binding->schedule.phase == SCHEDULE_ASSIGNED &&
        gang_set_policy(work->binding, set)->actions[GANG_POD_PENDING] != GANG_REPLACE_POD)
        delay(engine, (Incident){work, set, .event = GANG_POD_PENDING});
}

void gang_follow_timeout(Engine *engine, Work *work)
{
    if (gang_timeout(work) == NEVER)
        return;
    work_wake(work);
    if (work->binding->schedule.phase != SCHEDULE_ASSIGNED)
        return;
    DelayedAction delayed = work->status.gang->delayed;
    const WorkSet *set = &work->sets[delayed.set];
    bool has_recovered = set->counts.bound >= set->spec.count;
    if (has_recovered || delayed.at <= engine->now)
        work->status.gang->delayed.at = NEVER;
    if (has_recovered) {
        FOR_EACH_SET (other, work)
            gang_watch_pending_pods(engine, work, other);
    } else if (delayed.at <= engine->now) {
        count_failure(work);
        act(engine, (Incident){work, delayed.set, .event = (GangEvent)delayed.event});
        binding_enqueue(engine, work->binding, 0);
    }
}

static bool set_restarts(const Pod *pod)
{
    const GangStatus *gang = pod->work->status.gang;
    return gang && (gang->restarting_sets >> pod->set & 1);
}

/* Pods that fail together, as those of one node do, cause one restart. */
void gang_pod_failed(Engine *engine, const Pod *pod, PodFailure failure)
{
    Work *work = pod->work;
    if (failure.may_recur)
        back_off_pod_refused(engine, pod, failure.why);
    if (set_restarts(pod))
        return;
    back_off_of(work)->last_refusal = failure.why;
    count_failure(work);
    const GangSetPolicy *policy = gang_set_policy(work->binding, pod->set);
    GangEvent event = policy->job_size > 0 ? count_against_job(pod, policy, failure)
                      : failure.was_killed ? GANG_POD_KILLED
                                           : GANG_POD_DELETED;
    Incident incident = {work, pod->set, event, pod};
    if (event != GANG_EVENTS && !delay(engine, incident))
        act(engine, incident);
}

static bool job_restarts(const Pod *pod)
{
    ChildJob key = {pod->set, .number = child_job_number(pod)};
    const ChildJob *job = g_tree_lookup(pod->work->status.gang->jobs, &key);
    return job && job->restarts;
}

static gboolean renew_job(void *key, G_GNUC_UNUSED void *same, G_GNUC_UNUSED void *context)
{
    ChildJob *job = key;
    if (job->restarts)
        *job = (ChildJob){job->set, job->number, .vacancies = job->vacancies};
    return FALSE;
}

/* The new pods follow once the grace periods of the old ones are over. */
void gang_restart(Engine *engine, Work *work)
{
    GangStatus *gang = work->status.gang;
    if (!gang || (!gang->restarting_sets && !gang->restarts_jobs))
        return;
    FOR_EACH_POD (pod, work) {
        if (!set_restarts(pod) && !job_restarts(pod))
            continue;
        if (!set_restarts(pod) && pod_is_active(pod))
            child_job_add_vacancy(work, child_job_of(pod));
        if (pod->bound && !pod->lost)
            wait_until(work, pod_is_active(pod) ? engine->now + pod->shape->grace : pod->gone_at);
        pod_terminate(engine, pod);
    }
    if (gang->restarting_sets == ALL_SETS)
        child_jobs_forget(work);
    gang->delayed.at = NEVER;
    g_tree_foreach(gang->short_jobs, renew_job, NULL);
    gang->restarting_sets = 0;
    gang->restarts_jobs = false;
}

const char *gang_failure(const Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        if (work->status.back_off && work->status.back_off->fatal)
            return work->status.back_off->fatal;
    return NULL;
}
