#include "workloads/pod_control.h"

#include "document/limits.h"
#include "member/busy_works.h"
#include "member/pods.h"
#include "member/schedule_one.h"
#include "state/bindings.h"
#include "state/status.h"
#include "templates/shapes.h"
#include "workloads/job_indexes.h"
#include "workloads/usage.h"

static int64_t live_pods(const Engine *engine)
{
    const int64_t *pods = engine->tally.pods;
    return pods[POD_GATED] + pods[POD_PENDING] + pods[POD_RUNNING] + pods[POD_LOST] +
           pods[POD_TERMINATING];
}

/* Past the pods of other owners with the same name, and of a deleted one. */
static void skip_ordinals_of_kin(const Engine *engine, Work *work, unsigned set)
{
    const Binding *binding = work->binding;
    WorkSet *own = &work->sets[set];
    for (const Binding *kin =
             g_hash_table_lookup(engine->bindings_by_workload_name, binding_workload_name(binding));
         kin; kin = kin->kin) {
        bool is_rival = kin != binding && binding_namespace(kin) == binding_namespace(binding);
        const Work *other = is_rival ? binding_work(kin, work->cluster) : NULL;
        if (other)
            FOR_EACH_POD (pod, other)
                if (!pod->object &&
                    binding_infix_of_set(kin, pod->set) == binding_infix_of_set(binding, set))
                    own->status.next_ordinal = MAX(own->status.next_ordinal, pod->ordinal + 1);
    }
}

/* What was dispatched was within the grant, but a LimitRange or a RuntimeClass may have grown. */
static bool is_within_grant(const PodControl *control)
{
    const Binding *binding = control->work->binding;
    if (*control->coverage == COVERAGE_UNKNOWN && admission_limits(binding))
        *control->coverage =
            works_are_within_grant(control->engine, binding) ? COVERAGE_WITHIN : COVERAGE_BEYOND;
    return *control->coverage != COVERAGE_BEYOND;
}

static const Shape *shape_of_template(const PodControl *control)
{
    const Work *work = control->work;
    if (work->spec.kept_is_forbidden) {
        binding_set_note(
            work->binding,
            "its pods are forbidden, and a member has yet to be sent its new template");
        return NULL;
    }
    const Shape *shape = work->sets[control->set].spec.earlier;
    shape = shape ? shape : work_admit_pod(control->engine, work, control->set);
    return shape ? work_gated_shape(control->engine, work, shape) : NULL;
}

/* Whether Pod objects, or the pods of another owner's set, may have the names that it would give.
 */
static bool has_rivals(const Engine *engine, const Binding *binding, unsigned set)
{
    GHashTable *numbered = engine->intake.numbered_pods;
    if (!engine->set_stems && g_hash_table_size(numbered) == 0)
        return false;
    Sym stem = binding_pod_stem(engine->pool, binding, set);
    bool is_named = binding_infix_of_set(binding, set);
    int sets =
        engine->set_stems ? GPOINTER_TO_INT(g_hash_table_lookup(engine->set_stems, stem)) : 0;
    return sets > is_named || g_hash_table_contains(numbered, stem) ||
           (is_named && g_hash_table_contains(engine->bindings_by_workload_name, stem));
}

G_GNUC_NO_INLINE static bool prepare(PodControl *control)
{
    Engine *engine = control->engine;
    Binding *binding = control->work->binding;
    if (binding->spec.workload && binding->spec.workload->deleting && binding->spec.workload->uid) {
        binding_set_note(binding, "it was being deleted when it was loaded, and makes no pod");
        return false;
    }
    if (!is_within_grant(control))
        return false;
    if (!control->shape)
        control->shape = shape_of_template(control);
    if (!control->shape) {
        control->work->status.lacks_pod = true;
        return false;
    }
    if (!binding->spec.ops->is_bare_pod) {
        control->names_may_be_taken = has_rivals(engine, binding, control->set);
        if (binding->has_kin)
            skip_ordinals_of_kin(engine, control->work, control->set);
    }
    control->suits_plain_members = !binding->has_kin && !control->work->spec.keeps_template &&
                                   binding_is_plain_in(binding, control->work->cluster) &&
                                   !engine->options.reference;
    return control->is_prepared = true;
}

G_GNUC_NO_INLINE static void note_the_limit(Engine *engine, Binding *binding)
{
    binding_set_note(binding, "over the limit of 20 million live pods");
    warn(engine, binding->status.note, binding_object(binding), "%s", binding->status.note);
}

bool pod_control_may_create(PodControl *control)
{
    work_wake(control->work); /* the answer depends on much else */
    if (work_backs_off(control->work, control->engine->now) && !control->ignores_back_off)
        return false;
    if (live_pods(control->engine) >= MOST_PODS) {
        note_the_limit(control->engine, control->work->binding);
        return false;
    }
    return control->is_prepared || prepare(control);
}

G_GNUC_NO_INLINE static bool is_taken(const PodControl *control, uint32_t ordinal)
{
    Pod pod = {.shape = control->shape,
               .work = control->work,
               .ordinal = ordinal,
               .set = (uint8_t)control->set};
    return engine_find_pod(control->engine, pod_name(&pod).text, control->work->cluster->name,
                           NULL);
}

bool pod_control_name_is_taken(const PodControl *control, uint32_t ordinal)
{
    return (control->names_may_be_taken || control->work->binding->has_kin) &&
           is_taken(control, ordinal);
}

void pod_control_create(PodControl *control, uint32_t ordinal, Node *tied_to)
{
    Engine *engine = control->engine;
    const BindingSpec *spec = &control->work->binding->spec;
    bool is_bare = spec->ops->is_bare_pod;
    PodOrigin origin = {.work = control->work,
                        .shape = control->shape,
                        .object = is_bare ? spec->workload : NULL,
                        .node = tied_to,
                        .created = is_bare && spec->arrived_at < 0 ? spec->arrived_at : engine->now,
                        .started = NO_TIME,
                        .ordinal = ordinal,
                        .set = (uint8_t)control->set,
                        .tied = tied_to != NULL,
                        .outdated = control->is_outdated};
    Pod *pod = pod_new(engine, &origin);
    if (G_UNLIKELY(control->index))
        job_index_begin(control->work, control->index, pod);
    pod_launch(engine, pod);
}

void pod_control_create_next(PodControl *control, Node *tied_to)
{
    uint32_t *next = &control->work->sets[control->set].status.next_ordinal;
    while (control->names_may_be_taken && is_taken(control, *next))
        ++*next;
    pod_control_create(control, (*next)++, tied_to);
}

PodControl pod_control_for_earlier(const PodControl *control, const Shape *earlier)
{
    Engine *engine = control->engine;
    PodControl outdated = {
        engine,        control->set,        control->coverage,
        control->work, .is_outdated = true, .ignores_back_off = control->ignores_back_off};
    outdated.shape =
        work_gated_shape(engine, control->work, shape_with_gates(engine->pool, earlier, (Syms){0}));
    return outdated;
}
