#include "workloads/pod_control.h"

#include "admission/admission.h"
#include "admission/lifecycle.h"
#include "member/pods.h"
#include "member/schedule_one.h"
#include "propagation/dispatch.h"

static int64_t live_pods(const Engine *engine)
{
    const int64_t *pods = engine->tally.pods;
    return pods[POD_GATED] + pods[POD_PENDING] + pods[POD_RUNNING] + pods[POD_TERMINATING];
}

/* Past the pods of other owners with the same name, and of a deleted one. */
static void skip_ordinals_of_namesakes(const Engine *engine, Work *work)
{
    const Binding *binding = work->binding;
    for (const Binding *same_pod_names =
             g_hash_table_lookup(engine->bindings_by_workload_name, binding_workload_name(binding));
         same_pod_names; same_pod_names = same_pod_names->same_pod_names) {
        bool is_rival = same_pod_names != binding &&
                        binding_namespace(same_pod_names) == binding_namespace(binding);
        const Work *other = is_rival ? binding_work(same_pod_names, work->cluster) : NULL;
        if (other)
            FOR_EACH_POD (pod, other)
                if (!pod->object)
                    work->next_ordinal = MAX(work->next_ordinal, pod->ordinal + 1);
    }
}

static void choose_shape(PodControl *control)
{
    Engine *engine = control->engine;
    Binding *binding = control->work->binding;
    const Shape *earlier = templates_earlier(control->work);
    if (earlier) {
        control->shape = work_gated_shape(engine, control->work, earlier);
        control->is_outdated = templates_is_outdated(engine, control->work, earlier);
    } else if (!admission_is_outgrown(engine, binding)) {
        control->shape = work_next_shape(engine, control->work);
    } else if (!binding->due) {
        binding_make_due(engine, binding);
    }
}

G_GNUC_NO_INLINE static bool prepare(PodControl *control)
{
    Engine *engine = control->engine;
    Binding *binding = control->work->binding;
    if (binding->workload && binding->workload->deleting && binding->workload->uid) {
        binding->note = "it was being deleted when it was loaded, and makes no pod";
        return false;
    }
    if (!control->shape)
        choose_shape(control);
    if (!control->shape)
        return false;
    if (!binding_is_kind(binding, KIND_POD)) {
        Sym name = binding_workload_name(binding);
        control->names_may_be_taken = g_hash_table_size(engine->numbered_pods) > 0 &&
                                      g_hash_table_contains(engine->numbered_pods, name);
        if (binding->shares_pod_names)
            skip_ordinals_of_namesakes(engine, control->work);
    }
    control->suits_plain_members = !binding->shares_pod_names && !binding->earlier_templates &&
                                   shapes_are_plain_in(engine, control->work->cluster) &&
                                   !engine->options.reference;
    return control->is_prepared = true;
}

G_GNUC_NO_INLINE static void note_the_limit(Engine *engine, Binding *binding)
{
    binding->note = "over the limit of 20 million live pods";
    warn(engine, binding->note, binding->workload ? binding->workload : binding->record, "%s",
         binding->note);
}

bool pod_control_may_create(PodControl *control)
{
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
    Pod pod = {.shape = control->shape, .work = control->work, .ordinal = ordinal};
    return engine_find_pod(control->engine, pod_name(&pod).text, control->work->cluster->name,
                           NULL);
}

bool pod_control_name_is_taken(const PodControl *control, uint32_t ordinal)
{
    return (control->names_may_be_taken || control->work->binding->shares_pod_names) &&
           is_taken(control, ordinal);
}

void pod_control_create(PodControl *control, uint32_t ordinal, Node *tied_to)
{
    Binding *binding = control->work->binding;
    Pod *pod = pod_new(control->engine, control->work, control->shape);
    pod->ordinal = ordinal;
    pod->object = binding_is_kind(binding, KIND_POD) ? binding->workload : NULL;
    if (pod->object && binding->arrived_at < 0)
        pod->created = binding->arrived_at;
    binding->rolling |= pod->outdated = control->is_outdated;
    pod->node = tied_to;
    pod->tied = tied_to != NULL;
    pod_launch(control->engine, pod);
}

void pod_control_create_next(PodControl *control, Node *tied_to)
{
    Work *work = control->work;
    while (control->names_may_be_taken && is_taken(control, work->next_ordinal))
        work->next_ordinal++;
    pod_control_create(control, work->next_ordinal++, tied_to);
}
