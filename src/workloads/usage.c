#include "workloads/usage.h"

#include "templates/shapes.h"
#include "workloads/deployment.h"
#include "workloads/ordinals.h"
#include "workloads/progress.h"
#include "workloads/shape_counts.h"

static Amounts total_of(Pool *pool, SetUsage charge)
{
    if (charge.total.count > 0 || charge.pods == 0)
        return charge.total;
    return amounts_times(pool, charge.largest, charge.pods);
}

/* The pods of a set that are larger than those that are made now. */
typedef struct {
    Pool *pool;
    Amounts request; /* of those that are made now */
    Amounts granted; /* to the largest */
    Amounts largest, excess;
} LargerPods;

/* A loaded pod may have been given more than its template has, which Kueue never saw. */
static void add_pods(LargerPods *larger, Amounts size, bool may_be_loaded, int64_t count)
{
    Pool *pool = larger->pool;
    if (may_be_loaded)
        size = amounts_lesser(pool, size, larger->granted);
    if (count <= 0 || !amounts_exceed(size, larger->request))
        return;
    larger->largest = amounts_greater(pool, larger->largest, size);
    Amounts excess = amounts_times(pool, amounts_minus(pool, size, larger->request), count);
    larger->excess = amounts_plus(pool, larger->excess, excess);
}

static int32_t missing_below_partition(const Work *work, int32_t count)
{
    const WorkloadSpec *spec = binding_workload(work->binding);
    int32_t below = MIN(count, spec->partition);
    OrdinalRange range = {spec->first_ordinal, (int64_t)spec->first_ordinal + below};
    return below - ordinals_count(ordinals_of(work), ORDINAL_ACTIVE_PODS, range);
}

static LargerPods larger_pods_of(Pool *pool, const Work *work, unsigned set, int32_t count,
                                 Amounts request)
{
    LargerPods larger = {pool, request, work->binding->sets[set].admission.largest_request,
                         .largest = request};
    LINKS_FOR_EACH (alike, shape_counts_of(work), ShapeCount, link)
        if (alike->set == set)
            add_pods(&larger, alike->shape->request, alike->has_object, alike->active);

    /* An old ReplicaSet replaces its pods from its own template. */
    if (work->status.replica_sets)
        FOR_EACH_REPLICA_SET (old, work->status.replica_sets)
            if (old->is_old)
                add_pods(&larger, old->shape->request, false,
                         deployment_pods_missing(work, old, count));
    /* So does a StatefulSet, below its partition. */
    if (work->status.current_revision)
        add_pods(&larger, work->status.current_revision->request, false,
                 missing_below_partition(work, count));
    return larger;
}

SetUsage work_usage(Engine *engine, const Work *work, unsigned set, WorkPhase phase, int32_t count,
                    int32_t surplus, Amounts request)
{
    const WorkSet *there = &work->sets[set];
    if (phase == WORK_ORPHANED)
        count = MIN(count, there->counts.active);
    else if (binding_is_duplicated(work->binding))
        count = (int32_t)lesser(
            count, greater(there->counts.active, copy_pods_left(work->binding, NULL, set)));
    if (phase == WORK_NONE || phase == WORK_LINGERING || work->binding->spec.ops->per_node ||
        count + (int64_t)surplus == 0)
        return (SetUsage){0};

    SetUsage charge = {.pods = (int64_t)count + surplus, .largest = request};
    if (!work->status.replica_sets && !work->status.current_revision &&
        (there->counts.active == 0 || there->common_request == request.at))
        return charge;
    Pool *pool = engine->pool;
    LargerPods larger = larger_pods_of(pool, work, set, count, request);
    if (larger.excess.count == 0)
        return charge;
    /* Either sum is an upper bound on any so many of its pods. */
    Amounts with_excess = amounts_plus(pool, total_of(pool, charge), larger.excess);
    Amounts all_largest = amounts_times(pool, larger.largest, charge.pods);
    return (SetUsage){charge.pods, larger.largest, amounts_lesser(pool, with_excess, all_largest),
                      true};
}

int32_t work_surplus(const Work *work, int32_t count)
{
    const Binding *binding = work->binding;
    return binding->spec.ops->surplus && admission_queue_of(binding)
               ? binding->spec.ops->surplus(work, count)
               : 0;
}

static bool are_alike(SetUsage a, SetUsage b)
{
    return a.largest.at == b.largest.at && a.total.count == 0 && b.total.count == 0;
}

SetUsage usages_greater(Pool *pool, SetUsage a, SetUsage b)
{
    if (a.pods == 0 || b.pods == 0 || are_alike(a, b))
        return a.pods >= b.pods ? a : b;
    return (SetUsage){MAX(a.pods, b.pods), amounts_greater(pool, a.largest, b.largest),
                      amounts_greater(pool, total_of(pool, a), total_of(pool, b)),
                      a.has_larger_pods || b.has_larger_pods};
}

void usage_begin(BindingUsage *usage, const Binding *binding)
{
    FOR_EACH_SET (set, binding)
        usage->sets[set] = (SetUsage){0};
}

void usage_add(Engine *engine, BindingUsage *usage, unsigned set, SetUsage charge)
{
    Pool *pool = engine->pool;
    SetUsage *sum = &usage->sets[set];
    if (sum->pods == 0)
        *sum = charge;
    else if (charge.pods == 0 || are_alike(*sum, charge))
        sum->pods += charge.pods;
    else
        *sum =
            (SetUsage){sum->pods + charge.pods, amounts_greater(pool, sum->largest, charge.largest),
                       amounts_plus(pool, total_of(pool, *sum), total_of(pool, charge)),
                       sum->has_larger_pods || charge.has_larger_pods};
}

/* Near its end a Job has fewer pods than its members were sent: Kueue's reclaimable pods. */
static int64_t most_pods(const Binding *binding, unsigned set)
{
    int64_t most = workload_pods_left(binding, set);
    if (most == INT32_MAX)
        return most;
    most = greater(most, workload_active_pods(binding, set));
    FOR_EACH_WORK (work, binding)
        if (!work->target.assigned && binding_is_paused_in(binding, work->cluster))
            most += work->sets[set].counts.active;
    return most;
}

/* Kueue charges each copy of an AppWrapper what it declares, whatever pods it has. */
static void charge_as_declared(Engine *engine, BindingUsage *usage, const Binding *binding,
                               SetCounts declared)
{
    int64_t copies = 1;
    FOR_EACH_SET (set, binding) {
        int64_t each = binding_pod_set(binding, set).count;
        copies = greater(copies, each > 0 ? (usage->sets[set].pods + each - 1) / each : 0);
    }
    FOR_EACH_SET (set, binding) {
        const SetUsage *used = &usage->sets[set];
        Amounts each = used->pods > 0 ? used->largest : binding_request(engine, binding, set, NULL);
        usage->charges[set] = amounts_times(engine->pool, each, copies * declared.at[set]);
    }
}

void usage_end(Engine *engine, BindingUsage *usage, const Binding *binding)
{
    Pool *pool = engine->pool;
    SetCounts declared = binding_grouping(binding)->charged;
    FOR_EACH_SET (set, binding) {
        SetUsage *charge = &usage->sets[set];
        int64_t most = most_pods(binding, set);
        if (charge->pods > most) {
            charge->pods = most;
            if (charge->total.count > 0)
                charge->total =
                    amounts_lesser(pool, charge->total, amounts_times(pool, charge->largest, most));
        }
        usage->charges[set] = total_of(pool, *charge);
    }
    if (declared.count > 0)
        charge_as_declared(engine, usage, binding, declared);
}

bool usage_has_larger_pods(const BindingUsage *usage, const Binding *binding)
{
    FOR_EACH_SET (set, binding)
        if (usage->sets[set].has_larger_pods)
            return true;
    return false;
}

bool charges_exceed(const Binding *binding, const Amounts *charges, const QuotaJob *job)
{
    FOR_EACH_SET (set, binding)
        if (amounts_exceed(charges[set], job->sets.at[set].request))
            return true;
    return false;
}

/* Under quota only a set's sum counts, so fewer pods may be larger. */
bool usage_exceeds_grant(const BindingUsage *usage, const Binding *binding)
{
    const QuotaJob *held = binding->admission.quota_held;
    if (binding->admission.grant != GRANT_ADMITTED)
        return true;
    FOR_EACH_SET (set, binding) {
        const SetUsage *charge = &usage->sets[set];
        const SetAdmission *granted = &binding->sets[set].admission;
        if (charge->pods > granted->count ||
            (!held && !binding->admission.parts && charge->pods > 0 &&
             amounts_exceed(charge->largest, granted->largest_request)))
            return true;
    }
    return held && charges_exceed(binding, usage->charges, held);
}

void usage_of_works(Engine *engine, const Binding *binding, BindingUsage *usage)
{
    usage_begin(usage, binding);
    FOR_EACH_WORK (work, binding) {
        FOR_EACH_SET (set, binding) {
            const WorkSetSpec *sent = &work->sets[set].spec;
            if (work_is_applied(work))
                usage_add(engine, usage, set,
                          work_usage(engine, work, set, work->spec.phase, sent->count,
                                     work_surplus(work, sent->count),
                                     work_request(engine, work, set, work->spec.keeps_template)));
        }
    }
    usage_end(engine, usage, binding);
}

/* No pod is charged as larger than the largest that was granted. */
static bool grant_has_room_for_largest(Engine *engine, const Binding *binding)
{
    const SetAdmission *granted = &binding->first_set.admission;
    int64_t pods = 0;
    FOR_EACH_WORK (work, binding) {
        pods += work->first_set.spec.count;
        if (work_is_applied(work) &&
            amounts_exceed(work_request(engine, work, 0, true), granted->largest_request))
            return false;
    }
    const QuotaJob *held = binding->admission.quota_held;
    return pods <= granted->count &&
           (!held || !amounts_exceed(amounts_times(engine->pool, granted->largest_request, pods),
                                     held->sets.at[0].request));
}

bool works_are_within_grant(Engine *engine, const Binding *binding)
{
    if (binding->set_count == 1 && !binding->spec.ops->surplus && !engine->options.reference &&
        grant_has_room_for_largest(engine, binding))
        return true;
    BindingUsage usage;
    usage_of_works(engine, binding, &usage);
    return !usage_exceeds_grant(&usage, binding);
}
