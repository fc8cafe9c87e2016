#include "propagation/dispatch.h"

#include "admission/admission.h"
#include "admission/lifecycle.h"
#include "member/pods.h"
#include "templates/member_copy.h"
#include "templates/shapes.h"
#include "workloads/deployment.h"

const Shape *templates_earlier(const Work *work)
{
    const GArray *earlier = work->binding->earlier_templates;
    for (guint i = 0; earlier && i < earlier->len; i++)
        if (g_array_index(earlier, EarlierTemplate, i).cluster == work->cluster)
            return g_array_index(earlier, EarlierTemplate, i).shape;
    return NULL;
}

const Shape *templates_shape(Engine *engine, const Work *work)
{
    const Shape *earlier = templates_earlier(work);
    return earlier ? earlier : binding_shape_in(engine, work->binding, work->cluster);
}

void templates_remember(Engine *engine, Binding *binding)
{
    FOR_EACH_WORK (work, binding) {
        if (!work->delivered || templates_earlier(work) || work_pods_are_forbidden(engine, work))
            continue;
        EarlierTemplate kept = {work->cluster, binding_shape_in(engine, binding, work->cluster)};
        if (!binding->earlier_templates)
            binding->earlier_templates = g_array_new(FALSE, FALSE, sizeof kept);
        g_array_append_val(binding->earlier_templates, kept);
    }
}

bool daemon_belongs_on(const Shape *shape, const Node *node, unsigned taint_effects)
{
    const NodeRules *rules = shape->rules;
    return (!rules->node_name || rules->node_name == node->object->name) &&
           node_rules_select(rules, node->object->name, node->object->labels) &&
           !taints_untolerated(node->taints, rules->tolerations, taint_effects);
}

bool daemon_is_astray(Engine *engine, const Pod *pod)
{
    Work *work = pod->work;
    if (!binding_is_kind(work->binding, KIND_DAEMON_SET) || !pod->node || !pod_is_active(pod))
        return false;
    const Shape *shape = templates_shape(engine, work);
    /* A taint evicts a pod that runs in its own time. */
    return !daemon_belongs_on(shape, pod->node, pod->bound ? 0 : EFFECT_NO_EXECUTE);
}

static void remove_stray_daemons(Engine *engine, Work *work)
{
    if (binding_is_kind(work->binding, KIND_DAEMON_SET))
        FOR_EACH_POD (pod, work)
            if (daemon_is_astray(engine, pod))
                pod_terminate(engine, pod);
}

static Sym present_hash(Engine *engine, const Work *work)
{
    const Workload *copy = member_copy(engine, work->binding, work->cluster)->spec;
    return copy->template->hash;
}

static Sym hash_label_of(const Work *work, const Shape *shape)
{
    return labels_get(shape->labels, shapes_hash_label(work->binding->workload->kind));
}

bool templates_is_outdated(Engine *engine, const Work *work, const Shape *shape)
{
    return binding_workload(work->binding)->strategy != UPDATE_ON_DELETE &&
           hash_label_of(work, shape) != present_hash(engine, work);
}

/* An owner that returns to a template keeps the pods that were made from it. */
static void mark_outdated(Engine *engine, Work *work)
{
    Binding *binding = work->binding;
    if (binding_is_kind(binding, KIND_DAEMON_SET) && binding_workload(binding)->max_surge.value > 0)
        warn(engine, "surge of a DaemonSet", binding->workload,
             "maxSurge is not simulated: an old pod goes before its successor comes");
    Sym hash = present_hash(engine, work);
    rollout_begin(work, hash);
    work->spare = 0;
    FOR_EACH_POD (pod, work) {
        pod->outdated = hash_label_of(work, pod->shape) != hash;
        binding->rolling |= pod->outdated;
    }
}

void templates_follow(Engine *engine, Work *work)
{
    if (work->active == 0 && !work->delivered)
        return;
    if (binding_workload(work->binding)->strategy != UPDATE_ON_DELETE)
        mark_outdated(engine, work);
    remove_stray_daemons(engine, work);
}

bool templates_may_roll(const Work *work)
{
    const Binding *binding = work->binding;
    return work->assigned && !binding_is_paused_in(binding, work->cluster) &&
           !(binding->due && binding->admitted >= 0) && !templates_earlier(work);
}

void templates_deliver(Engine *engine, Binding *binding)
{
    GArray *earlier = binding->earlier_templates;
    bool is_outgrown = admission_is_outgrown(engine, binding);
    for (guint i = earlier->len; i-- > 0;) {
        Work *work = binding_work(binding, g_array_index(earlier, EarlierTemplate, i).cluster);
        if (work && work->delivered &&
            (is_outgrown || !work->assigned || binding_is_paused_in(binding, work->cluster)))
            continue;
        g_array_remove_index(earlier, i);
        if (work)
            remove_stray_daemons(engine, work);
    }
    if (earlier->len == 0)
        g_clear_pointer(&binding->earlier_templates, g_array_unref);
}
