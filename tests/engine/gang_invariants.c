#include "engine/gang_invariants.h"

#include "state/state.h"

/* For how long a gang has been seen to be whole. A break within one settling goes unseen, so these
 * times may be too long and are never too short. */
typedef struct {
    Time seen_at;
    bool is_whole, has_ended;
    Time in_all, longest, of_late;
} GangTimes;

static void check_undivided(Watch *watch, const Binding *binding)
{
    int members = 0;
    FOR_EACH_WORK (work, binding) {
        members += work->target.replicas;
        watch_require(watch, work->target.replicas <= work->target.assigned,
                      "a member is assigned all of what is indivisible, or none: %s",
                      binding->name);
    }
    /* One that was Duplicated, or that a dump showed so, keeps its members until a pass succeeds.
     */
    bool had_copies =
        g_hash_table_contains(watch->duplicated, binding->name) || binding_object(binding)->uid;
    bool is_settled = binding->spec.placement &&
                      binding->schedule.applied == binding->spec.placement &&
                      !binding_is_due(binding) && !binding_has_ended(binding);
    bool may_have_copies = binding_is_duplicated(binding) || (had_copies && !is_settled);
    watch_require(watch, members <= 1 || may_have_copies, "what is indivisible has one member: %s",
                  binding->name);
}

static bool is_whole(const Work *work, const GangPolicy *gang)
{
    int64_t wanted = 0, ready = 0;
    FOR_EACH_SET (set, work)
        wanted += MIN(work->sets[set].spec.count, work->sets[set].counts.active + 1);
    FOR_EACH_POD (pod, work)
        ready += pod->state == POD_RUNNING && pod->ready && !pod->lost;
    /* The last round of a Job may need fewer pods than it was sent for. */
    if (binding_object(work->binding)->kind == KIND_JOB)
        wanted = work_counts(work).active;
    return ready > 0 && ready >= (gang->min_available ? MIN(gang->min_available, wanted) : wanted);
}

static GangTimes *times_until(Watch *watch, const Binding *binding, Time now)
{
    GangTimes *times = g_hash_table_lookup(watch->gangs, binding->name);
    if (!times)
        g_hash_table_insert(watch->gangs, g_strdup(binding->name), times = g_new0(GangTimes, 1));
    Time passed = times->is_whole ? now - times->seen_at : 0;
    times->in_all += passed;
    times->of_late = times->is_whole ? times->of_late + passed : 0;
    times->longest = MAX(times->longest, times->of_late);
    times->seen_at = now;
    return times;
}

static void check_work_done(Watch *watch, const Binding *binding, const GangPolicy *gang, Time now)
{
    GangTimes *times = times_until(watch, binding, now);
    const Annotations *annotations = binding_annotations(binding);
    bool finishes = binding->status.state == BINDING_FINISHED && !times->has_ended &&
                    !watch->is_commanded && binding->progress.succeeded > 0 &&
                    annotations->run_for != NEVER && !binding_object(binding)->uid;
    bool keeps_work = annotations->checkpoint_every > 0 && annotations->checkpoint_every != NEVER;
    watch_require(
        watch, !finishes || (keeps_work ? times->in_all : times->longest) >= annotations->run_for,
        "a gang works only while it is whole: %s", binding->name);
    times->has_ended = binding_has_ended(binding);
    times->is_whole = false;
    FOR_EACH_WORK (work, binding)
        times->is_whole |= is_whole(work, gang);
}

void check_gang(Watch *watch, const Binding *binding, Time now)
{
    if (binding->is_indivisible)
        check_undivided(watch, binding);
    if (binding_grouping(binding)->gang)
        check_work_done(watch, binding, binding_grouping(binding)->gang, now);
}
