/* works.c - a binding's works. The format calls them shares, and has the first pod set of each
 * among its own keys. */
#include "snapshot/progress.h"
#include "snapshot/saved.h"
#include "state/bindings.h"
#include "state/workload_ops.h"
#include "workloads/back_off.h"
#include "workloads/deployment.h"

#include <string.h>

typedef struct {
    Cluster *cluster;
    WorkTarget target;
    WorkHealth health;
    bool is_applied;
} SavedWork;

typedef struct {
    Cluster *cluster;
    const Shape *shape;
    uint32_t set;
    bool is_forbidden;
} EarlierTemplate;

static const SavedWork usual_work = {.target.assigned = true, .is_applied = true};
static const BackOff no_back_off = {.replace_at = NO_TIME};

/* clang-format off */
SAVED_FORM(work_form, SavedWork,
    REQUIRED("cluster", SavedWork, cluster, CLUSTER),
    OPTIONAL("assigned", SavedWork, target.assigned, FLAG),
    OPTIONAL("replicas", SavedWork, target.replicas, COUNT),
    OPTIONAL("listed", SavedWork, target.listed, INTEGER),
    OPTIONAL("unhealthy", SavedWork, health.unhealthy, FLAG),
    OPTIONAL("unhealthySince", SavedWork, health.since, TIME),
    OPTIONAL("delivered", SavedWork, is_applied, FLAG));

SAVED_FORM(status_form, WorkStatus,
    OPTIONAL("windsDown", WorkStatus, winds_down, FLAG),
    OPTIONAL("currentRevision", WorkStatus, current_revision, SHAPE),
    OPTIONAL("replacesCopy", WorkStatus, replaces_copy, FLAG),
    OPTIONAL("lacksReplicaSet", WorkStatus, lacks_replica_set, FLAG),
    OPTIONAL("lacksPod", WorkStatus, lacks_pod, FLAG),
    OPTIONAL("meetsSuccessPolicy", WorkStatus, meets_success_policy, FLAG));
SAVED_FORM(set_form, WorkSet,
    OPTIONAL("wanted", WorkSet, spec.count, COUNT),
    OPTIONAL("succeeded", WorkSet, status.succeeded, COUNT),
    OPTIONAL("failedIndexes", WorkSet, status.failed_indexes, COUNT),
    OPTIONAL("spare", WorkSet, status.spare, COUNT),
    OPTIONAL("nextOrdinal", WorkSet, status.next_ordinal, COUNT));
SAVED_FORM(back_off_form, BackOff,
    OPTIONAL("failures", BackOff, failures, COUNT),
    OPTIONAL("refusals", BackOff, refusals, COUNT),
    OPTIONAL("replaceAt", BackOff, replace_at, TIME),
    OPTIONAL("failedAt", BackOff, failed_at, TIME),
    OPTIONAL("finishedAt", BackOff, finished_at, TIME),
    OPTIONAL("lastRefusal", BackOff, last_refusal, TEXT));
SAVED_FORM(earlier_template_form, EarlierTemplate,
    REQUIRED("cluster", EarlierTemplate, cluster, CLUSTER),
    REQUIRED("shape", EarlierTemplate, shape, SHAPE),
    OPTIONAL("set", EarlierTemplate, set, COUNT),
    OPTIONAL("forbidden", EarlierTemplate, is_forbidden, FLAG));
SAVED_FORM(replica_set_form, ReplicaSetState,
    OPTIONAL("shape", ReplicaSetState, shape, SHAPE),
    OPTIONAL("replicas", ReplicaSetState, replicas, COUNT),
    OPTIONAL("sizedFor", ReplicaSetState, sized_for, COUNT),
    OPTIONAL("old", ReplicaSetState, is_old, FLAG));
/* clang-format on */

/* A plan leaves such a work in each member where it only looked for room. */
static bool is_blank(const Work *work)
{
    bool is_used = work->target.assigned || work_is_applied(work) || work->pods.first ||
                   work->status.back_off || work->status.indexes || work_has_progress(work);
    FOR_EACH_SET (set, work)
        is_used |= work->sets[set].status.succeeded > 0 || work->sets[set].status.next_ordinal > 0;
    return !is_used;
}

static void save_work(Saving *saving, const Work *work)
{
    SavedWork saved = {work->cluster, work->target, work->health, work_is_applied(work)};
    const GArray *replica_sets = work->status.replica_sets;
    json_begin_object(&saving->json, NULL);
    fields_save(saving, &work_form, &saved, &usual_work);
    fields_save(saving, &status_form, &work->status, NULL);
    fields_save(saving, &set_form, &work->sets[0], NULL);
    items_save(saving, "furtherSets", &set_form, &work->sets[1], work->set_count - 1);
    if (work->status.back_off)
        fields_save(saving, &back_off_form, work->status.back_off, &no_back_off);
    if (replica_sets)
        items_save(saving, "replicaSets", &replica_set_form, replica_sets->data, replica_sets->len);
    if (work->status.indexes)
        indexes_save(saving, work);
    pods_save(saving, work);
    progress_save(saving, work);
    json_end_object(&saving->json);
}

static void save_earlier_templates(Saving *saving, const Binding *binding)
{
    EarlierTemplate *all =
        ARENA_NEW(saving->arena, EarlierTemplate, (size_t)binding->work_count * binding->set_count);
    size_t count = 0;
    FOR_EACH_WORK (work, binding)
        FOR_EACH_SET (set, work)
            if (work->sets[set].spec.earlier)
                all[count++] = (EarlierTemplate){work->cluster, work->sets[set].spec.earlier, set,
                                                 work->spec.kept_is_forbidden};
    items_save(saving, "earlierTemplates", &earlier_template_form, all, count);
}

void works_save(Saving *saving, const Binding *binding)
{
    bool keeps_a_template = false;
    json_begin_list(&saving->json, "shares");
    FOR_EACH_WORK (work, binding) {
        keeps_a_template |= work->spec.keeps_template;
        if (!is_blank(work))
            save_work(saving, work);
    }
    json_end_list(&saving->json);
    if (keeps_a_template)
        save_earlier_templates(saving, binding);
}

static void restore_sets(Restoring *restoring, Work *work, const Value *saved)
{
    fields_restore(restoring, saved, &set_form, &work->sets[0]);
    g_autoptr(GArray) further = items_restore(restoring, saved, "furtherSets", &set_form);
    if (saved_check(restoring, (further ? further->len : 0) == work->set_count - 1,
                    "its pod sets are not those of its workload") &&
        further)
        memcpy(&work->sets[1], further->data, further->len * sizeof(WorkSet));
}

static void restore_status(Restoring *restoring, Work *work, const Value *saved)
{
    fields_restore(restoring, saved, &status_form, &work->status);
    const Shape *revision = work->status.current_revision;
    saved_check(restoring, !revision || (revision->ns && work->binding->spec.ops->has_stable_names),
                "it cannot have a current revision");
    indexes_restore(restoring, work, saved);
    BackOff back_off = no_back_off;
    fields_restore(restoring, saved, &back_off_form, &back_off);
    saved_check(restoring, back_off.refusals <= MOST_REFUSALS, "it has too many refusals");
    if (back_off.last_refusal || back_off.failures > 0 || back_off.replace_at != NO_TIME) {
        work->status.back_off = g_memdup2(&back_off, sizeof back_off);
        work->binding->progress.has_backed_off = true;
    }
    g_autoptr(GArray) sets = items_restore(restoring, saved, "replicaSets", &replica_set_form);
    if (sets && saved_check(restoring, deployment_sets_are_possible(work, sets),
                            "its ReplicaSets contradict themselves"))
        work->status.replica_sets = g_steal_pointer(&sets);
}

static void restore_work(Restoring *restoring, Binding *binding, const Value *item)
{
    SavedWork saved = usual_work;
    if (!fields_restore(restoring, item, &work_form, &saved) ||
        !saved_check(restoring, !binding_work(binding, saved.cluster),
                     "it has two shares in one member"))
        return;
    Work *work = binding_ensure_work(restoring->engine, binding, saved.cluster);
    work->target = saved.target;
    work->health = saved.health;

    work->spec.phase = !saved.is_applied                            ? WORK_NONE
                       : saved.target.assigned                      ? WORK_APPLIED
                       : binding_lingers_in(binding, work->cluster) ? WORK_LINGERING
                                                                    : WORK_ORPHANED;
    restore_sets(restoring, work, item);
    restore_status(restoring, work, item);
    pods_restore(restoring, work, item);
    progress_restore(restoring, work, item);
}

void works_restore(Restoring *restoring, Binding *binding, const Value *saved)
{
    const Value *list = saved_list(restoring, saved, "shares");
    VALUE_FOR_EACH (item, list)
        restore_work(restoring, binding, item);

    g_autoptr(GArray) all =
        items_restore(restoring, saved, "earlierTemplates", &earlier_template_form);
    for (guint i = 0; all && i < all->len; i++) {
        const EarlierTemplate *earlier = &g_array_index(all, EarlierTemplate, i);
        Work *work = binding_work(binding, earlier->cluster);
        if (!saved_check(restoring,
                         binding->spec.workload && earlier->set < binding->set_count &&
                             earlier->shape->ns,
                         "it cannot have had an earlier template"))
            return;
        if (work && work_is_applied(work)) {
            work->spec.keeps_template = true;
            work->spec.kept_is_forbidden = earlier->is_forbidden;
            work->sets[earlier->set].spec.earlier = earlier->shape;
        }
    }
}
