#include "engine/templates.h"

#include "engine/admission.h"
#include "engine/bindings.h"
#include "engine/member_copies.h"
#include "engine/pods.h"
#include "engine/shapes.h"

const Shape *templates_earlier(const Share *share)
{
    const GArray *earlier = share->binding->earlier_templates;
    for (guint i = 0; earlier && i < earlier->len; i++)
        if (g_array_index(earlier, EarlierTemplate, i).cluster == share->cluster)
            return g_array_index(earlier, EarlierTemplate, i).shape;
    return NULL;
}

void templates_remember(Engine *engine, Binding *binding)
{
    FOR_EACH_SHARE (share, binding) {
        if (!share->delivered || templates_earlier(share) ||
            share_pods_are_forbidden(engine, share))
            continue;
        EarlierTemplate kept = {share->cluster, binding_shape_in(engine, binding, share->cluster)};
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
    Share *share = pod->share;
    if (!binding_is_kind(share->binding, KIND_DAEMON_SET) || !pod->node || !pod_is_active(pod))
        return false;
    const Shape *shape = templates_earlier(share);
    if (!shape)
        shape = binding_shape_in(engine, share->binding, share->cluster);
    /* A taint evicts a pod that runs in its own time. */
    return !daemon_belongs_on(shape, pod->node, pod->bound ? 0 : EFFECT_NO_EXECUTE);
}

static void remove_stray_daemons(Engine *engine, Share *share)
{
    if (binding_is_kind(share->binding, KIND_DAEMON_SET))
        FOR_EACH_POD (pod, share)
            if (daemon_is_astray(engine, pod))
                pod_terminate(engine, pod);
}

static void mark_outdated(Engine *engine, Share *share)
{
    Binding *binding = share->binding;
    if (binding_is_kind(binding, KIND_DAEMON_SET) && binding_workload(binding)->max_surge.value > 0)
        warn(engine, "surge of a DaemonSet", binding->workload,
             "maxSurge is not simulated: an old pod goes before its successor comes");
    /* A Deployment that returns to a template keeps the pods that were made from it. */
    const Workload *copy = member_copy(engine, binding, share->cluster)->spec;
    Sym hash = binding_is_kind(binding, KIND_DEPLOYMENT) ? copy->template->hash : NULL;
    share->spare = 0;
    FOR_EACH_POD (pod, share) {
        pod->outdated = pod_is_active(pod) &&
                        (!hash || labels_get(pod->shape->labels, SYM_TEMPLATE_HASH) != hash);
        binding->rolling |= pod->outdated;
    }
}

void templates_follow(Engine *engine, Share *share)
{
    if (share->active == 0)
        return;
    if (binding_workload(share->binding)->strategy != UPDATE_ON_DELETE)
        mark_outdated(engine, share);
    remove_stray_daemons(engine, share);
}

void templates_deliver(Engine *engine, Binding *binding)
{
    GArray *earlier = binding->earlier_templates;
    bool is_outgrown = admission_is_outgrown(engine, binding);
    for (guint i = earlier->len; i-- > 0;) {
        Share *share = binding_share(binding, g_array_index(earlier, EarlierTemplate, i).cluster);
        if (share && share->delivered &&
            (is_outgrown || !share->assigned || binding_is_paused_in(binding, share->cluster)))
            continue;
        g_array_remove_index(earlier, i);
        if (share)
            remove_stray_daemons(engine, share);
    }
    if (earlier->len == 0)
        g_clear_pointer(&binding->earlier_templates, g_array_unref);
}
