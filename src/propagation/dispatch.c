#include "propagation/dispatch.h"

#include "member/budgets.h"
#include "member/busy_works.h"
#include "member/drain_queue.h"
#include "propagation/rest.h"
#include "state/bindings.h"
#include "state/phase.h"
#include "state/status.h"
#include "templates/shapes.h"
#include "workloads/progress.h"
#include "workloads/scaling.h"
#include "workloads/shape_counts.h"
#include "workloads/update.h"

/* What may be sent without passing the binding's grant. Shrinking always may. */
typedef struct {
    bool growth, templates;
} Allowance;

static const Allowance everything = {true, true};

typedef struct {
    WorkSpec spec;
    unsigned set_count;
    int32_t counts[MOST_POD_SETS];
} Desired;

static inline const Assignment *target_of_work(const Work *work, Assignment *storage)
{
    *storage = (Assignment){work->cluster, work->target.replicas};
    return work->target.assigned ? storage : NULL;
}

static WorkPhase phase_without_target(const Work *work, bool is_paused, Allowance allowed)
{
    if (!work_is_applied(work))
        return WORK_NONE;
    if (binding_lingers_in(work->binding, work->cluster))
        return WORK_LINGERING;
    /* An orphan needs a grant that covers it, and a copy that lingered was not charged. */
    bool is_admitted =
        work->binding->admission.grant == GRANT_ADMITTED || !admission_applies(work->binding);
    bool may_stay = is_admitted && (work->spec.phase != WORK_LINGERING || allowed.growth);
    return is_paused && may_stay && !work->cluster->down ? WORK_ORPHANED : WORK_NONE;
}

/* What a loaded ResourceBinding lists is in the member already, whatever overrides come with it. */
static bool lacks_copy(Engine *engine, const Work *work)
{
    const Binding *binding = work->binding;
    if (!binding_override_failure(engine, binding, work->cluster))
        return false;
    if (!work_is_applied(work) && !binding->status.announced && binding->spec.resource_binding)
        FOR_EACH (named, binding_resource(binding)->clusters)
            if (named->cluster == work->cluster->name)
                return false;
    return true;
}

/* What the member should have, if this is its target, which may be NULL. */
static inline void work_desired(Engine *engine, const Work *work, const Assignment *target,
                                Allowance allowed, Desired *desired)
{
    const Binding *binding = work->binding;
    bool is_paused =
        binding_is_paused_in(binding, work->cluster) || (target && lacks_copy(engine, work));
    WorkPhase phase = !target ? phase_without_target(work, is_paused, allowed)
                      : is_paused && !work_is_applied(work) ? WORK_NONE
                                                            : WORK_APPLIED;
    bool is_left_alone = is_paused || !target;
    bool keeps_template =
        work->sets[0].spec.earlier && phase != WORK_NONE && (is_left_alone || !allowed.templates);
    desired->spec = (WorkSpec){.phase = phase, .keeps_template = keeps_template};
    desired->set_count = work->set_count;
    FOR_EACH_SET (set, desired) {
        int32_t had = work->sets[set].spec.count;
        int32_t count = phase == WORK_NONE ? 0
                        : is_left_alone    ? had
                                           : binding_count(engine, binding, set, target);
        if (binding->admission.parts)
            count = MIN(count, binding->sets[set].admission.count);
        desired->counts[set] = allowed.growth ? count : MIN(count, had);
    }
}

static inline void set_phase(Work *work, WorkPhase next)
{
    static const unsigned moves[] = {
        [WORK_NONE] = TO(WORK_APPLIED),
        [WORK_APPLIED] = TO(WORK_NONE) | TO(WORK_LINGERING) | TO(WORK_ORPHANED),
        [WORK_LINGERING] = TO(WORK_NONE) | TO(WORK_APPLIED) | TO(WORK_ORPHANED),
        [WORK_ORPHANED] = TO(WORK_NONE) | TO(WORK_APPLIED),
    };
    PHASE_MOVE(moves, work->spec.phase, next);
}

static void send_template(Engine *engine, Work *work)
{
    work_wake(work);
    if (work->spec.kept_is_forbidden && !binding_is_due(work->binding))
        binding_set_note(work->binding, NULL);
    work->spec.keeps_template = work->spec.kept_is_forbidden = false;
    const Shape *earlier = work->sets[0].spec.earlier;
    FOR_EACH_SET (set, work)
        work->sets[set].spec.earlier = NULL;
    work_take_template(engine, work, earlier);
}

/* A budget may expect as many pods as their owner should have. */
static void wake_drains(Engine *engine, const Work *work)
{
    LINKS_FOR_EACH (alike, shape_counts_of(work), ShapeCount, link)
        drain_queue_wake(engine->fleet.drain_queue, work->cluster, alike->shape);
}

/* The template is first, so that a rollout begins from the count that the old pods were made for.
 * Returns whether a count has changed. */
static inline bool send(Engine *engine, Work *work, const Desired *desired)
{
    if (work->spec.keeps_template && !desired->spec.keeps_template)
        send_template(engine, work);
    bool is_scaled = false;
    FOR_EACH_SET (set, desired) {
        is_scaled |= work->sets[set].spec.count != desired->counts[set];
        work->sets[set].spec.count = desired->counts[set];
    }
    if (is_scaled || desired->spec.phase != work->spec.phase)
        work_wake(work);
    if (engine->fleet.counts_for_budgets && is_scaled)
        budgets_note_scaling(member_of(engine, work->cluster), work);
    if (engine->fleet.drain_queue && is_scaled && work->pods.first)
        wake_drains(engine, work);
    if (is_scaled || (desired->spec.phase == WORK_NONE && work_is_applied(work)))
        work_forget_spare_pods(work);
    if ((desired->spec.phase != WORK_NONE) != work_is_applied(work))
        work_begin_anew(work);
    set_phase(work, desired->spec.phase);
    return is_scaled;
}

void work_withdraw(Engine *engine, Work *work)
{
    send(engine, work, &(Desired){.set_count = work->set_count});
}

void work_keep_template(Engine *engine, Work *work)
{
    if (work->spec.keeps_template || (!work_is_applied(work) && work_counts(work).active == 0))
        return;
    work_wake(work);
    work->spec.keeps_template = true;
    if (!work_is_applied(work))
        return;
    work->spec.kept_is_forbidden = work_pods_are_forbidden(engine, work);
    FOR_EACH_SET (set, work)
        work->sets[set].spec.earlier = binding_shape(engine, work->binding, set, work->cluster);
}

void work_take_as_given(Engine *engine, Work *work)
{
    Assignment storage;
    const Assignment *target = target_of_work(work, &storage);
    work_wake(work);
    set_phase(work, WORK_APPLIED);
    if (!target && binding_lingers_in(work->binding, work->cluster))
        set_phase(work, WORK_LINGERING);
    FOR_EACH_SET (set, work)
        work->sets[set].spec.count = target ? binding_count(engine, work->binding, set, target)
                                            : work->sets[set].counts.active;
    budgets_note_scaling(member_of(engine, work->cluster), work);
}

bool work_is_behind(Engine *engine, const Work *work)
{
    Assignment storage;
    const Assignment *target = target_of_work(work, &storage);
    bool is_behind = target && !work_is_applied(work);
    FOR_EACH_SET (set, work)
        is_behind |= target &&
                     work->sets[set].spec.count < binding_count(engine, work->binding, set, target);
    return is_behind;
}

static SetUsage usage_of_desired(Engine *engine, const Work *work, unsigned set,
                                 const Desired *desired, int32_t surplus)
{
    if (desired->spec.phase == WORK_NONE)
        return (SetUsage){0};
    return work_usage(engine, work, set, desired->spec.phase, desired->counts[set], surplus,
                      work_request(engine, work, set, desired->spec.keeps_template));
}

static void add_need(Engine *engine, BindingUsage *usage, const Work *work,
                     const Assignment *target, bool counts_surplus)
{
    const Binding *binding = work->binding;
    Desired meanwhile = {0};
    if (work_is_applied(work))
        work_desired(engine, work, target, (Allowance){0}, &meanwhile);
    FOR_EACH_SET (set, work) {
        SetUsage charge = {0};
        if (target && !lacks_copy(engine, work))
            charge = work_usage(engine, work, set, WORK_APPLIED,
                                binding_count(engine, binding, set, target), 0,
                                binding_request(engine, binding, set, work->cluster));
        if (work_is_applied(work)) {
            int32_t surplus = counts_surplus ? work_surplus(work, work->sets[set].spec.count) : 0;
            charge = usages_greater(engine->pool, charge,
                                    usage_of_desired(engine, work, set, &meanwhile, surplus));
        }
        usage_add(engine, usage, set, charge);
    }
}

static void need_of_targets(Engine *engine, const Binding *binding, bool counts_surplus,
                            BindingUsage *usage)
{
    usage_begin(usage, binding);
    Assignment storage;
    FOR_EACH_WORK (work, binding)
        add_need(engine, usage, work, target_of_work(work, &storage), counts_surplus);
    usage_end(engine, usage, binding);
}

static bool is_among(const Cluster *cluster, const Assignments *assignments)
{
    FOR_EACH (assignment, *assignments)
        if (assignment->cluster == cluster)
            return true;
    return false;
}

void dispatch_usage(Engine *engine, const Binding *binding, const Assignments *assignments,
                    BindingUsage *usage)
{
    if (!assignments) {
        need_of_targets(engine, binding, true, usage);
        return;
    }
    usage_begin(usage, binding);
    FOR_EACH (assignment, *assignments) {
        static const WorkSet no_pods[MOST_POD_SETS];
        Work blank = {(Binding *)binding, assignment->cluster, .sets = (WorkSet *)no_pods,
                      .set_count = binding->set_count};
        const Work *work = binding_work(binding, assignment->cluster);
        add_need(engine, usage, work ? work : &blank, assignment, true);
    }
    FOR_EACH_WORK (work, binding)
        if (binding_is_paused_in(binding, work->cluster) && !is_among(work->cluster, assignments))
            add_need(engine, usage, work, NULL, true);
    usage_end(engine, usage, binding);
}

static void usage_if_sent(Engine *engine, const Binding *binding, Allowance allowed,
                          BindingUsage *usage)
{
    usage_begin(usage, binding);
    FOR_EACH_WORK (work, binding) {
        Assignment storage;
        Desired desired;
        work_desired(engine, work, target_of_work(work, &storage), allowed, &desired);
        FOR_EACH_SET (set, work)
            usage_add(engine, usage, set,
                      usage_of_desired(engine, work, set, &desired,
                                       work_surplus(work, desired.counts[set])));
    }
    usage_end(engine, usage, binding);
}

static bool has_more_to_send(Engine *engine, const Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        if (work->spec.keeps_template || work->spec.phase == WORK_LINGERING ||
            work_is_behind(engine, work))
            return true;
    return false;
}

/* While it waits for a pass it keeps its pods as they are, unless smaller ones would lessen what it
 * has to wait for. */
static bool may_change_templates(const Binding *binding, const BindingUsage *usage)
{
    if (binding_is_frozen(binding))
        return false;
    if (!binding_is_due(binding))
        return true;

    return usage_has_larger_pods(usage, binding) &&
           (binding_is_duplicated(binding) ||
            binding->schedule.replicas >= binding_assigned_replicas(binding));
}

static Allowance allowance_of(Engine *engine, const Binding *binding)
{
    if (!admission_limits(binding) || binding->admission.parts ||
        !has_more_to_send(engine, binding))
        return binding_is_frozen(binding) ? (Allowance){.growth = true} : everything;
    static const Allowance choices[] = {{true, true}, {false, true}, {true, false}};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
        BindingUsage usage;
        usage_if_sent(engine, binding, choices[i], &usage);
        if (!usage_exceeds_grant(&usage, binding) &&
            (!choices[i].templates || may_change_templates(binding, &usage)))
            return choices[i];
    }
    return (Allowance){0};
}

/* Growth that waits only for a StatefulSet's pods to go in another member needs no admission. A pod
 * that cannot be replaced does, as those pods may be waiting for it. */
static void ask_for_admission(Engine *engine, Binding *binding, bool lacks_a_pod)
{
    BindingUsage usage;
    need_of_targets(engine, binding, lacks_a_pod, &usage);
    if (usage_exceeds_grant(&usage, binding))
        binding_enqueue(engine, binding, REASON_NEEDS_ADMISSION);
}

/* Each member has what it was assigned, and as many interchangeable pods as that. */
static bool is_steady(const Engine *engine, const Binding *binding)
{
    if (binding->is_indivisible || binding->spec.overrides.count > 0 || binding->counts.has_idle ||
        binding->progress.succeeded > 0 || !workload_only_counts_pods(binding) ||
        (binding->busy && binding->busy->short_of_pods > 0))
        return false;
    Works works = busy_works(engine, binding);
    FOR_EACH_WORK_IN (work, works) {
        const WorkSet *only = &work->first_set;
        if (work->spec.phase != (work->target.assigned ? WORK_APPLIED : WORK_NONE) ||
            only->spec.count != work->target.replicas || only->counts.active != only->spec.count ||
            only->status.spare > 0 || only->counts.outdated > 0 || work->spec.keeps_template ||
            work->status.replica_sets || work->status.lacks_pod)
            return false;
    }
    return true;
}

G_GNUC_NO_INLINE static void send_and_scale(Engine *engine, Binding *binding)
{
    Allowance allowed = allowance_of(engine, binding);
    bool is_scaled = false;
    Works works = busy_works(engine, binding);
    FOR_EACH_WORK_IN (work, works) {
        Assignment storage;
        Desired desired;
        work_desired(engine, work, target_of_work(work, &storage), allowed, &desired);
        is_scaled |= send(engine, work, &desired) && desired.spec.phase == WORK_APPLIED;
        work_scale_down(engine, work);
    }
    /* This wakes works, so it must wait until the busy ones have been visited. */
    if (is_scaled && binding->progress.succeeded > 0)
        workload_resume_everywhere(binding);
    bool lacks_a_pod = !workload_scale_up(engine, binding);
    bool lacks_templates = !allowed.templates && !binding_is_frozen(binding);
    if ((lacks_a_pod || !allowed.growth || lacks_templates) && !binding_is_due(binding))
        ask_for_admission(engine, binding, lacks_a_pod);
}

void dispatch(Engine *engine, Binding *binding)
{
    if (engine->options.reference)
        FOR_EACH_WORK (work, binding)
            work_drop_indexes(work);
    if (rest_may_pay(binding))
        rest_begin_trial(engine, binding);
    if (!is_steady(engine, binding) || engine->options.reference)
        send_and_scale(engine, binding);
    if (binding->busy)
        rest_end_trial(engine, binding);
}
