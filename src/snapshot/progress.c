#include "snapshot/progress.h"

#include "member/checkpoints.h"
#include "workloads/back_off.h"
#include "workloads/child_jobs.h"

typedef struct {
    GangClock clock;
    uint64_t timekeeper; /* its serial number */
} SavedClock;

static const GangStatus no_failures = {.delayed.at = NEVER};

/* clang-format off */
SAVED_FORM(clock_form, SavedClock,
    OPTIONAL("timekeeper", SavedClock, timekeeper, COUNT),
    OPTIONAL("worksSince", SavedClock, clock.since, TIME),
    OPTIONAL("workKept", SavedClock, clock.kept, TIME),
    OPTIONAL("podsNeeded", SavedClock, clock.needed, COUNT),
    OPTIONAL("workHandedOver", SavedClock, clock.is_handed_over, FLAG));
SAVED_FORM(gang_form, GangStatus,
    OPTIONAL("restarts", GangStatus, restarts, COUNT),
    OPTIONAL("delayedUntil", GangStatus, delayed.at, TIME),
    OPTIONAL("delayedSet", GangStatus, delayed.set, COUNT),
    OPTIONAL("delayedEvent", GangStatus, delayed.event, WORD,
             .words = "PodEvicted PodFailed PodPending"));
SAVED_FORM(child_job_form, ChildJob,
    OPTIONAL("set", ChildJob, set, COUNT),
    OPTIONAL("number", ChildJob, number, COUNT),
    OPTIONAL("failures", ChildJob, failures, COUNT),
    OPTIONAL("attempts", ChildJob, attempts, COUNT),
    OPTIONAL("vacancies", ChildJob, vacancies, COUNT));
SAVED_FORM(checkpoint_form, Checkpoint,
    REQUIRED("pod", Checkpoint, pod, COUNT),
    OPTIONAL("kept", Checkpoint, kept, TIME),
    OPTIONAL("set", Checkpoint, set, COUNT),
    OPTIONAL("identity", Checkpoint, identity, INTEGER),
    OPTIONAL("handedOver", Checkpoint, is_handed_over, FLAG));
/* clang-format on */

bool work_has_progress(const Work *work)
{
    const GangStatus *gang = work->status.gang;
    return (gang && gang->restarts > 0) || (work->clock && work->clock->kept > 0) ||
           (work->checkpoints && g_tree_nnodes(work->checkpoints->left) > 0);
}

static gboolean append(void *item, G_GNUC_UNUSED void *same, void *all)
{
    g_array_append_vals(all, item, 1);
    return FALSE;
}

static void tree_save(Saving *saving, const char *key, const SavedForm *form, GTree *tree)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, (guint)form->size);
    g_tree_foreach(tree, append, all);
    items_save(saving, key, form, all->data, all->len);
}

static void checkpoints_save(Saving *saving, const Work *work)
{
    g_autoptr(GArray) running = g_array_new(FALSE, FALSE, sizeof(Checkpoint));
    FOR_EACH_POD (pod, work) {
        const Checkpoint *own = g_hash_table_lookup(work->checkpoints->running, &pod->timer.order);
        if (own)
            g_array_append_vals(running, own, 1);
    }
    items_save(saving, "checkpoints", &checkpoint_form, running->data, running->len);
    tree_save(saving, "checkpointsLeft", &checkpoint_form, work->checkpoints->left);
}

void progress_save(Saving *saving, const Work *work)
{
    if (work->clock) {
        const Pod *timekeeper = work->clock->timekeeper;
        SavedClock saved = {*work->clock, timekeeper ? timekeeper->timer.order : 0};
        fields_save(saving, &clock_form, &saved, NULL);
    }
    if (work->status.gang) {
        fields_save(saving, &gang_form, work->status.gang, &no_failures);
        tree_save(saving, "childJobs", &child_job_form, work->status.gang->jobs);
    }
    if (work->checkpoints)
        checkpoints_save(saving, work);
}

static bool is_duration(Time time)
{
    return time >= 0 && time != NEVER;
}

static void restore_clock(Restoring *restoring, Work *work, const Value *item)
{
    SavedClock saved = {0};
    fields_restore(restoring, item, &clock_form, &saved);
    GangClock *clock = &saved.clock;
    FOR_EACH_POD (pod, work)
        if (pod->timer.order == saved.timekeeper && pod_shows_ready(pod))
            clock->timekeeper = pod;
    bool is_possible = is_duration(clock->kept) && clock->since != NO_TIME &&
                       clock->since != NEVER && !clock->timekeeper == !saved.timekeeper &&
                       (!clock->timekeeper || clock->needed > 0);
    if (saved_check(restoring, is_possible, "its gang's clock contradicts itself"))
        work->clock = g_memdup2(clock, sizeof *clock);
}

static void restore_failures(Restoring *restoring, Work *work, const Value *saved)
{
    if (value_get(saved, "restarts") || value_get(saved, "delayedUntil")) {
        fields_restore(restoring, saved, &gang_form, gang_status_of(work));
        saved_check(restoring, work->status.gang->delayed.set < work->set_count,
                    "its delayed action is for no pod set");
    }
    g_autoptr(GArray) jobs = items_restore(restoring, saved, "childJobs", &child_job_form);
    for (guint i = 0; jobs && i < jobs->len; i++) {
        ChildJob job = g_array_index(jobs, ChildJob, i);
        if (saved_check(restoring, job.set < work->set_count && job.attempts <= MOST_REFUSALS,
                        "it cannot have such a Job"))
            child_job_restore(work, job);
    }
}

static void restore_checkpoints(Restoring *restoring, Work *work, const Value *saved, bool are_left)
{
    g_autoptr(GArray) all = items_restore(
        restoring, saved, are_left ? "checkpointsLeft" : "checkpoints", &checkpoint_form);
    for (guint i = 0; all && i < all->len; i++) {
        Checkpoint checkpoint = g_array_index(all, Checkpoint, i);
        if (saved_check(restoring, is_duration(checkpoint.kept), "a checkpoint has no time"))
            checkpoint_restore(work, checkpoint, are_left);
    }
}

void progress_restore(Restoring *restoring, Work *work, const Value *saved)
{
    if (binding_grouping(work->binding)->gang) {
        restore_clock(restoring, work, saved);
        restore_failures(restoring, work, saved);
    } else {
        restore_checkpoints(restoring, work, saved, false);
        restore_checkpoints(restoring, work, saved, true);
    }
}
