#include "workloads/deployment.h"

#include "member/pods.h"
#include "templates/shapes.h"
#include "util/numbers.h"
#include "workloads/deletion_order.h"
#include "workloads/pod_control.h"
#include "workloads/replica_set.h"
#include "workloads/update.h"

#include <math.h>

static void end_rollout(Work *work)
{
    g_clear_pointer(&work->status.replica_sets, g_array_unref);
}

static bool rolls(const Binding *binding)
{
    return binding_workload(binding)->strategy == UPDATE_ROLLING;
}

static inline bool rollout_is_under_way(const Work *work)
{
    if (!work_is_rolling(work) || !rolls(work->binding) || work->sets[0].spec.count == 0)
        return false;
    if (work->status.replica_sets)
        return true;
    FOR_EACH_POD (pod, work)
        if (pod->outdated && pod_is_active(pod))
            return true;
    return false;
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

static ReplicaSetState *set_of(GArray *sets, const Pod *pod)
{
    return pod->outdated ? old_set(sets, hash_of(pod->shape)) : present_set(sets);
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

int32_t deployment_pods_missing(const Work *work, const ReplicaSetState *old)
{
    int32_t missing = old->replicas;
    FOR_EACH_POD (pod, work)
        missing -=
            pod->outdated && pod_is_active(pod) && hash_of(pod->shape) == hash_of(old->shape);
    return missing;
}

static ReplicaSetState *add_set(GArray *sets, ReplicaSetState set)
{
    g_array_append_val(sets, set);
    return &g_array_index(sets, ReplicaSetState, sets->len - 1);
}

/* Counts the pods of each set. Pods without a set, as all are at the start, get a new one. */
static GArray *count_replica_sets(Work *work, int32_t desired)
{
    GArray *sets = work->status.replica_sets;
    if (!sets)
        work->status.replica_sets = sets =
            g_array_sized_new(FALSE, FALSE, sizeof(ReplicaSetState), 2);
    guint known = sets->len;
    FOR_EACH_REPLICA_SET (set, sets)
        set->active = set->ready = 0;
    const Pod *last = NULL;
    ReplicaSetState *set = NULL;
    FOR_EACH_POD (pod, work) {
        if (!pod_is_active(pod))
            continue;
        if (!last || last->shape != pod->shape || last->outdated != pod->outdated)
            set = set_of(sets, pod);
        if (!set)
            set = add_set(sets, (ReplicaSetState){.sized_for = desired, .is_old = pod->outdated});
        last = pod;
        set->shape = set->shape ? set->shape : pod->shape;
        set->active++;
        set->ready += pod_is_ready(pod);
    }
    for (guint i = known; i < sets->len; i++) {
        set = &g_array_index(sets, ReplicaSetState, i);
        set->replicas = sets->len == 1 ? desired : set->active;
    }
    return sets;
}

static void template_changed(Engine *engine, Work *work)
{
    if (!rolls(work->binding) || (work_counts(work).active == 0 && !work->status.replica_sets))
        return;
    GArray *sets = count_replica_sets(work, work->sets[0].spec.count);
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

static int64_t most_pods(const WorkloadSpec *spec, int32_t desired)
{
    return (int64_t)desired + greater(0, int_or_percent_of(spec->max_surge, desired, true));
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

/* In proportion, so that scaling does not hasten an update that may be faulty. */
static void scale(GArray *sets, const WorkloadSpec *spec, int32_t desired)
{
    g_autoptr(GPtrArray) in_use = g_ptr_array_new();
    FOR_EACH_REPLICA_SET (set, sets)
        if (set->replicas > 0)
            g_ptr_array_add(in_use, set);
    if (in_use->len <= 1) {
        (in_use->len ? (ReplicaSetState *)in_use->pdata[0] : present_set(sets))->replicas = desired;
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

static void follow_replicas(GArray *sets, const Binding *binding, int32_t desired)
{
    int32_t before = g_array_index(sets, ReplicaSetState, 0).sized_for;
    const WorkloadSpec *spec = binding_workload(binding);
    /* What was admitted, and has had its nodes planned, is more of the present template. */
    bool is_admitted_growth = desired > before && admission_applies(binding);
    if ((desired != before && !is_admitted_growth) || all_replicas(sets) > most_pods(spec, desired))
        scale(sets, spec, desired);
    FOR_EACH_REPLICA_SET (set, sets)
        set->sized_for = desired;
}

static int32_t available(const ReplicaSetState *set)
{
    return MIN(set->ready, set->replicas);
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
    int64_t must_be_ready = greater(0, desired - may_lack);
    int64_t may_go = all - must_be_ready - (present->replicas - available(present));
    if (may_go <= 0)
        return false;
    int64_t gone = shrink_old_sets(sets, may_go, true), ready = 0;
    FOR_EACH_REPLICA_SET (set, sets)
        ready += available(set);
    return gone + shrink_old_sets(sets, ready - must_be_ready, false) > 0;
}

static void remove_surplus(Engine *engine, Work *work, GArray *sets)
{
    FOR_EACH_REPLICA_SET (set, sets) {
        if (set->active <= set->replicas)
            continue;
        g_autoptr(GPtrArray) pods = g_ptr_array_sized_new((guint)set->active);
        FOR_EACH_POD (pod, work)
            if (pod_is_active(pod) && pod->outdated == set->is_old &&
                (sets->len == 2 || set_of(sets, pod) == set))
                g_ptr_array_add(pods, pod);
        pods_to_delete(work, pods, set->active - set->replicas);
        FOR_EACH_IN (Pod, pod, pods) {
            set->ready -= pod_is_ready(pod);
            pod_terminate(engine, pod);
        }
        set->active = set->replicas;
    }
}

static void fill(PodControl control, ReplicaSetState *set)
{
    if (set->active >= set->replicas)
        return;
    if (set->is_old) {
        control.shape =
            work_gated_shape(control.engine, control.work,
                             shape_with_gates(control.engine->pool, set->shape, (Syms){0}));
        control.is_outdated = true;
    }
    int32_t failures = work_failures(control.work);
    while (set->active < set->replicas && work_failures(control.work) == failures &&
           pod_control_may_create(&control)) {
        set->shape = set->shape ? set->shape : control.shape;
        set->active++;
        pod_control_create_next(&control, NULL);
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

static void roll(PodControl *control, int32_t desired)
{
    Work *work = control->work;
    const Binding *binding = work->binding;
    GArray *sets = count_replica_sets(work, desired);
    if (!present_set(sets))
        add_set(sets, (ReplicaSetState){.sized_for = desired});
    follow_replicas(sets, binding, desired);
    remove_surplus(control->engine, work, sets);
    if (work_may_roll(work)) {
        /* When its hold is lifted, room is found for the present template alone. */
        if (binding_is_tentative(binding))
            shrink_old_sets(sets, INT64_MAX, true);
        while (move_replicas(sets, binding_workload(binding), desired))
            continue;
        remove_surplus(control->engine, work, sets);
    }
    fill_all(*control, sets);

    /* Pods that succeed are not replaced, so after the first the sets are only what is left. */
    if (all_replicas(sets) == present_set(sets)->replicas || binding->progress.succeeded > 0 ||
        binding_is_tentative(binding))
        end_rollout(work);
}

static void scale_down(Engine *engine, Work *work, unsigned set)
{
    if (rollout_is_under_way(work))
        return;
    end_rollout(work);
    replicas_scale_down(engine, work, set);
}

static void scale_up(PodControl *control, int32_t desired)
{
    if (rollout_is_under_way(control->work))
        roll(control, desired);
    else
        replicas_scale_up(control, desired);
}

const WorkloadOps deployment_ops = {
    .kind = KIND_DEPLOYMENT,
    .scale_down = scale_down,
    .scale_up = scale_up,
    .template_changed = template_changed,
};
