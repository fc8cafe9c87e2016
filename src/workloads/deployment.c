#include "workloads/deployment.h"

#include "member/busy_works.h"
#include "member/pods.h"
#include "templates/shapes.h"
#include "util/numbers.h"
#include "util/random.h"
#include "workloads/deletion.h"
#include "workloads/deletion_queue.h"
#include "workloads/pod_control.h"
#include "workloads/replica_set.h"
#include "workloads/shape_counts.h"
#include "workloads/update.h"

#include <math.h>

static void end_rollout(Work *work)
{
    if (!work->status.replica_sets)
        return;
    g_clear_pointer(&work->status.replica_sets, g_array_unref);
    work_wake(work);
    shape_counts_forget(work);
    deletion_queues_forget(work);
}

static bool is_paused(const Binding *binding)
{
    return binding_workload(binding)->paused;
}

/* While it is paused, its templates keep their ReplicaSets under either strategy. */
static bool rolls(const Binding *binding)
{
    return binding_workload(binding)->strategy == UPDATE_ROLLING || is_paused(binding);
}

static inline bool rollout_is_under_way(const Work *work)
{
    if (!work_is_rolling(work) || !rolls(work->binding) ||
        (work->sets[0].spec.count == 0 && !(is_paused(work->binding) && work_is_applied(work))))
        return false;
    return work->status.replica_sets || work->sets[0].active_outdated > 0;
}

static Sym hash_of(const Shape *shape)
{
    return labels_get(shape->labels, SYM_TEMPLATE_HASH);
}

static ReplicaSetState *present_set(GArray *sets)
{
    FOR_EACH_REPLICA_SET (set, sets)
        if (!set->is_old)
            return set;
    return NULL;
}

static ReplicaSetState *old_set(GArray *sets, Sym hash)
{
    FOR_EACH_REPLICA_SET (set, sets)
        if (set->is_old && hash_of(set->shape) == hash)
            return set;
    return NULL;
}

static ReplicaSetState *set_of(GArray *sets, const Shape *shape, bool is_outdated)
{
    return is_outdated ? old_set(sets, hash_of(shape)) : present_set(sets);
}

bool deployment_sets_are_possible(const Work *work, GArray *sets)
{
    FOR_EACH_REPLICA_SET (set, sets) {
        if (set->shape ? !set->shape->ns : set->is_old)
            return false;
        if (set != (set->is_old ? old_set(sets, hash_of(set->shape)) : present_set(sets)))
            return false;
    }
    return work->binding->spec.ops->kind == KIND_DEPLOYMENT;
}

static ReplicaSetState *add_set(GArray *sets, ReplicaSetState set)
{
    g_array_append_val(sets, set);
    return &g_array_index(sets, ReplicaSetState, sets->len - 1);
}

/* False if some pods lack a set, or are the first of theirs. */
static bool count_by_shape(const Work *work, GArray *sets)
{
    FOR_EACH_REPLICA_SET (set, sets)
        set->active = set->available = 0;
    LINKS_FOR_EACH (alike, shape_counts_of(work), ShapeCount, link) {
        if (alike->active == 0)
            continue;
        ReplicaSetState *set = set_of(sets, alike->shape, alike->outdated);
        if (!set || !set->shape)
            return false;
        set->active += alike->active;
        set->available += alike->available;
    }
    return true;
}

/* Pods without a set, as all are at the start, get a new one. */
static void adopt_pods(const Work *work, GArray *sets, int32_t desired)
{
    FOR_EACH_POD (pod, work) {
        if (!pod_is_active(pod))
            continue;
        ReplicaSetState *set = set_of(sets, pod->shape, pod->outdated);
        if (!set)
            set = add_set(sets, (ReplicaSetState){.sized_for = desired, .is_old = pod->outdated});
        set->shape = set->shape ? set->shape : pod->shape;
    }
}

static GArray *count_replica_sets(Work *work, int32_t desired)
{
    GArray *sets = work->status.replica_sets;
    if (!sets)
        work->status.replica_sets = sets =
            g_array_sized_new(FALSE, FALSE, sizeof(ReplicaSetState), 2);
    guint known = sets->len;
    while (!count_by_shape(work, sets))
        adopt_pods(work, sets, desired);
    for (guint i = known; i < sets->len; i++) {
        ReplicaSetState *set = &g_array_index(sets, ReplicaSetState, i);
        set->replicas = sets->len == 1 ? desired : set->active;
    }
    return sets;
}

static void template_changed(Engine *engine, Work *work, const Shape *earlier)
{
    bool is_empty = work_counts(work).active == 0 && !work->status.replica_sets;
    if (!rolls(work->binding) || work->status.lacks_replica_set ||
        (is_empty && !(earlier && is_paused(work->binding))))
        return;
    int32_t count = work->sets[0].spec.count;
    deletion_queues_forget(work);
    GArray *sets = count_replica_sets(work, count);
    if (is_empty)
        add_set(sets, (ReplicaSetState){earlier, count, .sized_for = count});
    ReplicaSetState *last = present_set(sets);
    ReplicaSetState *twin = last && last->shape ? old_set(sets, hash_of(last->shape)) : NULL;
    if (twin)
        twin->replicas += last->replicas;
    if (twin || (last && !last->shape))
        g_array_remove_index(sets, (guint)(last - (ReplicaSetState *)(void *)sets->data));
    Sym hash = work_template_hash(engine, work, 0);
    FOR_EACH_REPLICA_SET (set, sets)
        set->is_old = hash_of(set->shape) != hash;
}

static int64_t all_replicas(GArray *sets)
{
    int64_t replicas = 0;
    FOR_EACH_REPLICA_SET (set, sets)
        replicas += set->replicas;
    return replicas;
}

int32_t deployment_pods_missing(const Work *work, const ReplicaSetState *old, int32_t count)
{
    int32_t missing = old->replicas;
    LINKS_FOR_EACH (alike, shape_counts_of(work), ShapeCount, link)
        if (alike->outdated && hash_of(alike->shape) == hash_of(old->shape))
            missing -= alike->active;
    /* While it is paused, an old set may also get all that it grows by. */
    int64_t all = all_replicas(work->status.replica_sets);
    bool may_grow = is_paused(work->binding) && (old->replicas > 0 || all == 0);
    return may_grow ? (int32_t)(missing + greater(0, count - all)) : missing;
}

static int64_t most_pods(const WorkloadSpec *spec, int32_t desired)
{
    bool surges = desired > 0 && spec->strategy == UPDATE_ROLLING;
    return (int64_t)desired +
           (surges ? greater(0, int_or_percent_of(spec->max_surge, desired, true)) : 0);
}

/* Equal sets grow newest first, and shrink oldest first. */
static int by_size(const void *left, const void *right, void *grows)
{
    const ReplicaSetState *a = *(ReplicaSetState *const *)left;
    const ReplicaSetState *b = *(ReplicaSetState *const *)right;
    if (a->replicas != b->replicas)
        return b->replicas - a->replicas;
    return (a < b) == (grows != NULL) ? 1 : -1;
}

/* A paused Deployment makes no ReplicaSet for its new template. */
static ReplicaSetState *latest_set(GArray *sets, const WorkloadSpec *spec)
{
    ReplicaSetState *latest = present_set(sets);
    if (spec->paused && !latest->shape)
        FOR_EACH_REPLICA_SET (set, sets)
            latest = set->is_old ? set : latest;
    return latest;
}

static bool is_saturated(const ReplicaSetState *present, int32_t desired)
{
    return present->replicas == desired && present->sized_for == desired &&
           present->available == desired;
}

/* In proportion, so that scaling does not hasten an update that may be faulty. */
static void scale(GArray *sets, const WorkloadSpec *spec, int32_t desired)
{
    g_autoptr(GPtrArray) in_use = g_ptr_array_new();
    FOR_EACH_REPLICA_SET (set, sets)
        if (set->replicas > 0)
            g_ptr_array_add(in_use, set);
    if (in_use->len <= 1) {
        (in_use->len ? (ReplicaSetState *)in_use->pdata[0] : latest_set(sets, spec))->replicas =
            desired;
        return;
    }
    if (is_saturated(present_set(sets), desired)) {
        FOR_EACH_IN (ReplicaSetState, set, in_use)
            set->replicas = set->is_old ? 0 : desired;
        return;
    }
    int64_t most = most_pods(spec, desired), left = most - all_replicas(sets);
    bool grows = left > 0;
    g_ptr_array_sort_with_data(in_use, by_size, GINT_TO_POINTER(grows));
    FOR_EACH_IN (ReplicaSetState, set, in_use) {
        int64_t most_before = greater(most_pods(spec, set->sized_for), set->replicas);
        int64_t fair =
            llround((double)(set->replicas * most) / (double)most_before) - set->replicas;
        int64_t change = left == 0 ? 0 : grows ? lesser(fair, left) : greater(fair, left);
        set->replicas = (int32_t)lesser(set->replicas + change, INT32_MAX);
        left -= change;
    }
    ReplicaSetState *largest = in_use->pdata[0];
    largest->replicas = (int32_t)CLAMP(largest->replicas + left, 0, INT32_MAX);
}

/* Unlike a Deployment, a Rollout that is paused does not fill its surge. The later sets are rounded
 * up, so that a canary stays. */
static void keep_weights(GArray *sets, int32_t before, int32_t desired)
{
    int64_t had = 0, given = 0;
    FOR_EACH_REPLICA_SET (set, sets) {
        had += set->replicas;
        int64_t share = had * desired / before - given;
        set->replicas = (int32_t)lesser(share, INT32_MAX);
        given += share;
    }
}

static void follow_replicas(GArray *sets, const Binding *binding, int32_t desired)
{
    int32_t before = g_array_index(sets, ReplicaSetState, 0).sized_for;
    const WorkloadSpec *spec = binding_workload(binding);
    /* What was admitted, and has had its nodes planned, is more of the present template. */
    bool is_admitted_growth = desired > before && admission_applies(binding);
    if (spec->paused && binding->spec.workload->kind == KIND_WORKLOAD && before > 0 &&
        all_replicas(sets) > 0)
        keep_weights(sets, before, desired);
    else if (spec->paused || (desired != before && !is_admitted_growth) ||
             all_replicas(sets) > most_pods(spec, desired))
        scale(sets, spec, desired);
    FOR_EACH_REPLICA_SET (set, sets)
        set->sized_for = desired;
}

static int32_t available(const ReplicaSetState *set)
{
    return MIN(set->available, set->replicas);
}

/* Oldest first, by no more than `most` in all. Returns by how many. */
static int64_t shrink_old_sets(GArray *sets, int64_t most, bool spares_available)
{
    int64_t taken = 0;
    FOR_EACH_REPLICA_SET (set, sets) {
        int64_t free = set->replicas - (spares_available ? available(set) : 0);
        int64_t cut = set->is_old ? CLAMP(most - taken, 0, free) : 0;
        set->replicas -= (int32_t)cut;
        taken += cut;
    }
    return taken;
}

/* One turn of the Deployment's controller. False if it is stuck until more pods run. */
static bool move_replicas(GArray *sets, const WorkloadSpec *spec, int32_t desired)
{
    ReplicaSetState *present = present_set(sets);
    int64_t most = most_pods(spec, desired), all = all_replicas(sets);
    int64_t next = lesser(desired, present->replicas + greater(0, most - all));
    if (next != present->replicas) {
        present->replicas = (int32_t)next;
        return true;
    }
    int64_t may_lack =
        greater(int_or_percent_of(spec->max_unavailable, desired, false), most == desired);
    int64_t must_be_available = greater(0, desired - may_lack);
    int64_t may_go = all - must_be_available - (present->replicas - available(present));
    if (may_go <= 0)
        return false;
    int64_t gone = shrink_old_sets(sets, may_go, true), ready = 0;
    FOR_EACH_REPLICA_SET (set, sets)
        ready += available(set);
    return gone + shrink_old_sets(sets, ready - must_be_available, false) > 0;
}

static void remove_surplus(Engine *engine, Work *work, GArray *sets)
{
    FOR_EACH_REPLICA_SET (set, sets) {
        if (set->active <= set->replicas)
            continue;
        PodFilter own = set->is_old ? (PodFilter){0, PODS_OF_OLD_REPLICA_SET, hash_of(set->shape)}
                                    : (PodFilter){.choice = PODS_UPDATED};
        g_autoptr(GPtrArray) pods = pods_to_delete(engine, work, own, set->active - set->replicas);
        FOR_EACH_IN (Pod, pod, pods) {
            set->available -= pod->available;
            pod_terminate(engine, pod);
        }
        set->active = set->replicas;
    }
}

static void fill(PodControl control, ReplicaSetState *set)
{
    if (set->active >= set->replicas)
        return;
    if (set->is_old)
        control = pod_control_for_earlier(&control, set->shape);
    const int32_t *active = &control.work->sets[0].counts.active;
    for (bool was_refused = false;
         !was_refused && set->active < set->replicas && pod_control_may_create(&control);) {
        int32_t before = *active;
        set->shape = set->shape ? set->shape : control.shape;
        set->active++;
        pod_control_create_next(&control, NULL);
        was_refused = *active == before;
    }
}

/* The present set is first, as any planned nodes are for its pods. The sets share a back-off, and
 * each has a turn when that is over, even if a node refuses the pod of another. */
static void fill_all(PodControl control, GArray *sets)
{
    if (work_backs_off(control.work, control.engine->now))
        return;
    control.ignores_back_off = true;
    fill(control, present_set(sets));
    FOR_EACH_REPLICA_SET (set, sets)
        if (set->is_old)
            fill(control, set);
}

/* Of all that the controller has decided. */
static uint64_t digest_of(GArray *sets)
{
    uint64_t digest = 0;
    if (sets)
        FOR_EACH_REPLICA_SET (set, sets)
            digest = hash_mix(digest + 1, (uint64_t)set->replicas << 32 | (uint32_t)set->sized_for);
    return digest;
}

static GArray *scale_replica_sets(Engine *engine, Work *work, int32_t desired)
{
    GArray *sets = count_replica_sets(work, desired);
    if (!present_set(sets))
        add_set(sets, (ReplicaSetState){.sized_for = desired});
    follow_replicas(sets, work->binding, desired);
    remove_surplus(engine, work, sets);
    return sets;
}

static void roll(PodControl *control, int32_t desired)
{
    Work *work = control->work;
    const Binding *binding = work->binding;
    uint64_t decided = digest_of(work->status.replica_sets);
    GArray *sets = scale_replica_sets(control->engine, work, desired);
    if (work_may_roll(work) && !is_paused(binding)) {
        /* When its hold is lifted, room is found for the present template alone. */
        if (binding_is_tentative(binding))
            shrink_old_sets(sets, INT64_MAX, true);
        while (move_replicas(sets, binding_workload(binding), desired))
            continue;
        remove_surplus(control->engine, work, sets);
    }
    fill_all(*control, sets);
    if (digest_of(sets) != decided)
        work_wake(work);

    /* Pods that succeed are not replaced, so after the first the sets are only what is left. */
    bool is_complete = all_replicas(sets) == present_set(sets)->replicas &&
                       !latest_set(sets, binding_workload(binding))->is_old;
    if (is_complete || binding->progress.succeeded > 0 ||
        (binding_is_tentative(binding) && !is_paused(binding)))
        end_rollout(work);
}

/* An orphan never rolls, so the pods that a dump gave it in mid-rollout get their sets here. */
static void scale_down(Engine *engine, Work *work, unsigned set)
{
    if (!rollout_is_under_way(work)) {
        end_rollout(work);
        replicas_scale_down(engine, work, set);
    } else if (work->spec.phase == WORK_ORPHANED && !work->status.replica_sets) {
        scale_replica_sets(engine, work, work->sets[0].spec.count);
    }
}

static void scale_up(PodControl *control, int32_t desired)
{
    if (rollout_is_under_way(control->work))
        roll(control, desired);
    else if (!control->work->status.lacks_replica_set)
        replicas_scale_up(control, desired);
}

const WorkloadOps deployment_ops = {
    .kind = KIND_DEPLOYMENT,
    .scale_down = scale_down,
    .scale_up = scale_up,
    .template_changed = template_changed,
};
