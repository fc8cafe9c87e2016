/* cron_job.c - makes a CronJob's Jobs, and deletes the old ones. It follows syncCronJob and
 * cleanupFinishedJobs in kube-controller-manager. */
#include "controllers/cron_job_copies.h"
#include "controllers/cron_job_jobs.h"
#include "controllers/statuses.h"
#include "intake/objects.h"
#include "intake/refresh.h"
#include "member/members.h"
#include "util/numbers.h"

#include <string.h>

static const CronJobStatus *status_of(const Entry *entry)
{
    return entry->status;
}

static void set_status(Engine *engine, Entry *entry, const CronJobStatus *status)
{
    const CronJobStatus *old = status_of(entry);
    bool is_visible = old && memcmp(&old->runs, &status->runs, sizeof old->runs) != 0;
    controller_set_status(engine, entry, POOL_SHARE(engine->pool, status), is_visible);
}

static void wake(Engine *engine, Entry *entry)
{
    if (entry && entry->status)
        controller_wake(engine, &cron_job_controller, entry, engine->now);
}

static Time date_now(const Engine *engine)
{
    return engine->starts_at + engine->now;
}

static Time earliest_date(const CronJobStatus *status)
{
    Time last = status->runs.last_schedule;
    return MAX(last == NO_TIME ? status->created : last, 0);
}

/* The latest run that has not been started and still may be, or NO_TIME. */
static Time due_date(const CronJobSpec *spec, const CronJobStatus *status, Time now)
{
    return cron_schedule_latest(&spec->schedule,
                                greater(earliest_date(status), now - spec->starting_deadline), now);
}

/* An interval counts from the last run, whether or not that was made. */
static Time next_date(const CronJobSpec *spec, const CronJobStatus *status, Time now)
{
    Time from = earliest_date(status);
    if (spec->schedule.every)
        return cron_schedule_next(&spec->schedule,
                                  greater(from, cron_schedule_latest(&spec->schedule, from, now)));
    return cron_schedule_next(&spec->schedule, MAX(from, now));
}

static void delete_beyond(const Engine *engine, const Entry *entry, JobStanding standing,
                          int32_t kept, Commands *commands)
{
    g_autoptr(GPtrArray) jobs = cron_job_jobs_beyond(engine, entry, standing, kept);
    FOR_EACH_IN (Entry, job, jobs)
        if (job_standing(job) == standing) /* news of its end may be on the way */
            commands_delete(commands, job);
}

/* As with every CronJob of a dump, which does not say how long its pods take. */
static void warn_if_endless(Engine *engine, const Object *cron_job)
{
    const JobTemplate *job = &((const CronJobSpec *)cron_job->spec)->job;
    if (job->annotations->run_for == NEVER && job->spec->active_deadline == NEVER)
        warn(engine, "Jobs that pile up", cron_job,
             "its Jobs pile up, as each runs until a `finish` step: give spec.jobTemplate the "
             "annotation berth.sim/run-for");
}

/* False if the run has to wait. Within one minute a second run has the name of the first. */
static bool start_run(Engine *engine, const Entry *entry, const Object *cron_job, Time date,
                      Commands *commands)
{
    Concurrency concurrency = ((const CronJobSpec *)cron_job->spec)->concurrency;
    bool overlaps = cron_job_jobs_count(engine, entry, STANDING_ACTIVE) > 0;
    if (overlaps && concurrency == CONCURRENCY_FORBID)
        return false;
    Object job = cron_job_make_job(engine->pool, cron_job, date);
    Target target = object_target(&job, job.cluster);
    if (catalog_find(&engine->catalog, &target))
        return true;
    if (concurrency == CONCURRENCY_REPLACE)
        delete_beyond(engine, entry, STANDING_ACTIVE, 0, commands);
    else if (overlaps)
        warn_if_endless(engine, cron_job);
    commands_apply(commands, arena_copy(pool_arena(engine->pool), &job, sizeof job));
    return true;
}

static void follow_schedule(Engine *engine, const Entry *entry, const Object *cron_job,
                            CronJobStatus *status, Commands *commands)
{
    const CronJobSpec *spec = cron_job->spec;
    if (spec->suspend || !spec->job.spec || cron_job->deleting)
        return;
    Time now = date_now(engine), due = due_date(spec, status, now);
    if (due != NO_TIME && start_run(engine, entry, cron_job, due, commands))
        status->runs.last_schedule = due;
    Time next = next_date(spec, status, now);
    if (next != NEVER)
        status->sync_at = MIN(status->sync_at, next - engine->starts_at);
}

/* A member's controllers are down with it. */
static bool is_down(const Engine *engine, const Entry *entry)
{
    ClusterList all = clusters_in(engine->fleet.clusters);
    return entry->cluster ? members_find(engine, entry->cluster)->cluster->down
                          : all.count == 1 && all.at[0]->down;
}

/* Karmada shows the latest runs of all members in the original. */
static void show_in_original(Engine *engine, const Entry *copy)
{
    Entry *original = cron_job_original(engine, copy);
    if (!original || !original->status)
        return;
    CronJobStatus status = *status_of(original);
    CronJobRuns own = status_of(copy)->runs;
    status.runs = (CronJobRuns){MAX(status.runs.last_schedule, own.last_schedule),
                                MAX(status.runs.last_success, own.last_success)};
    set_status(engine, original, &status);
}

static void reconcile(Engine *engine, Entry *entry, Commands *commands)
{
    refresh(engine); /* policies may have come in this instant */
    CronJobStatus status = *status_of(entry);
    status.sync_at = NEVER;
    const Object *cron_job = cron_job_propagate(engine, entry, &status, commands);
    if (commands->list->len > 0)
        g_hash_table_add(engine->intake.restless_cron_jobs, entry);
    else
        g_hash_table_remove(engine->intake.restless_cron_jobs, entry);
    if (!is_down(engine, entry)) {
        const CronJobSpec *spec = (cron_job ? cron_job : entry->stored.object)->spec;
        delete_beyond(engine, entry, STANDING_SUCCEEDED, spec->successful_limit, commands);
        delete_beyond(engine, entry, STANDING_FAILED, spec->failed_limit, commands);
        if (cron_job)
            follow_schedule(engine, entry, cron_job, &status, commands);
    }
    set_status(engine, entry, &status);
    show_in_original(engine, entry);
    controller_wake(engine, &cron_job_controller, entry, status.sync_at);
}

/* Only what the input says of the past is believed. */
static void begin(Engine *engine, Entry *entry)
{
    const Object *object = entry->stored.object;
    CronJobStatus status = {
        .runs = {NO_TIME, NO_TIME}, .created = date_now(engine), .sync_at = engine->now};
    if (engine->loading) {
        status.runs = ((const CronJobSpec *)object->spec)->loaded;
        status.created = object->created != NO_TIME ? object->created : status.created;
    }
    set_status(engine, entry, &status);
}

static void collect_all(Engine *engine, GPtrArray *taken)
{
    FOR_EACH_IN (Entry, dependent, taken)
        controller_collect(engine, dependent);
    g_ptr_array_unref(taken);
}

static void end(Engine *engine, const Entry *entry)
{
    for (JobStanding standing = 0; standing < STANDING_COUNT; standing++)
        collect_all(engine, cron_job_jobs_beyond(engine, entry, standing, 0));
    collect_all(engine, cron_job_copies(engine, entry));
    wake(engine, cron_job_original(engine, entry));
}

/* A dump has the time at which its Jobs ended in the CronJob's own status. */
static void job_has_ended(Engine *engine, const Entry *job)
{
    Entry *owner = job_cron_job(engine, job->stored.object, job->cluster);
    if (!owner || !owner->status)
        return;
    if (!((const WorkloadSpec *)job->stored.object->spec)->complete) {
        CronJobStatus status = *status_of(owner);
        if (job_standing(job) == STANDING_SUCCEEDED)
            status.runs.last_success = date_now(engine);
        controller_set_status(engine, owner, POOL_SHARE(engine->pool, &status), false);
        objects_announce_status(engine, owner);
    }
    wake(engine, owner);
}

static bool is_owned(const Entry *job)
{
    return job_is_of_cron_job(job->stored.object) && entry_own_binding(job);
}

static void job_changed(Engine *engine, Entry *job, const Object *old, const Object *next)
{
    if (old && job_is_of_cron_job(old) && (!next || next->owner != old->owner)) {
        Entry *owner = job_cron_job(engine, old, job->cluster);
        int32_t active = owner ? cron_job_jobs_count(engine, owner, STANDING_ACTIVE) : 0;
        cron_job_jobs_remove(engine, job, old);
        if (active > 0 && cron_job_jobs_count(engine, owner, STANDING_ACTIVE) < active) {
            objects_announce_status(engine, owner);
            wake(engine, owner);
        }
    }
    if (next && (!old || next->owner != old->owner) && is_owned(job))
        cron_job_jobs_file(engine, job);
}

static void object_changed(Engine *engine, Entry *entry, const Object *old, const Object *next)
{
    Kind kind = entry->stored.object->kind;
    if (kind == KIND_JOB) {
        job_changed(engine, entry, old, next);
    } else if (kind == KIND_CRON_JOB && !next) {
        end(engine, entry);
    } else if (kind == KIND_CRON_JOB) {
        if (!old)
            begin(engine, entry);
        wake(engine, entry);
    }
}

static void binding_ended(Engine *engine, const Binding *binding)
{
    if (!binding->spec.workload || !job_is_of_cron_job(binding->spec.workload))
        return;
    Entry *job = catalog_entry_of(&engine->catalog, binding->spec.workload);
    if (cron_job_jobs_file(engine, job))
        job_has_ended(engine, job);
}

static void fleet_changed(Engine *engine)
{
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_CRON_JOB)
        if (!entry->cluster || (entry->status && status_of(entry)->sync_at == NEVER))
            wake(engine, entry);
}

/* A database may be from before CronJobs had a status. */
static void restored(Engine *engine)
{
    FOR_EACH_ENTRY (job, &engine->catalog, KIND_JOB)
        if (is_owned(job))
            cron_job_jobs_file(engine, job);
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_CRON_JOB) {
        if (!entry->status)
            begin(engine, entry);
        controller_wake(engine, &cron_job_controller, entry, status_of(entry)->sync_at);
    }
}

const Controller cron_job_controller = {
    .kinds = KIND_BIT(KIND_CRON_JOB),
    .timers = TIMERS_OF_CRON_JOBS,
    .reconcile = reconcile,
    .object_changed = object_changed,
    .binding_ended = binding_ended,
    .fleet_changed = fleet_changed,
    .restored = restored,
};

GPtrArray *engine_active_jobs(const Engine *engine, const Object *cron_job)
{
    const Entry *entry = catalog_entry_of(&engine->catalog, cron_job);
    GPtrArray *jobs = cron_job_jobs_beyond(engine, entry, STANDING_ACTIVE, 0);
    g_autoptr(GPtrArray) copies = cron_job_copies(engine, entry);
    FOR_EACH_IN (Entry, copy, copies)
        g_ptr_array_extend_and_steal(jobs, cron_job_jobs_beyond(engine, copy, STANDING_ACTIVE, 0));
    for (guint i = 0; i < jobs->len; i++)
        jobs->pdata[i] = &((Entry *)jobs->pdata[i])->stored;
    return jobs;
}
