#include "engine/templates.h"

#include "engine/admission.h"
#include "engine/bindings.h"
#include "engine/member_copies.h"
#include "engine/pods.h"
#include "engine/rollout.h"
#include "engine/shapes.h"

const Shape *templates_earlier(const Share *share)
{
    const GArray *earlier = share->binding->earlier_templates;
    for (guint i = 0; earlier && i < earlier->len; i++)
        if (g_array_index(earlier, EarlierTemplate, i).cluster == share->cluster)
            return g_array_index(earlier, EarlierTemplate, i).shape;
    return NULL;
}

const Shape *templates_shape(Engine *engine, const Share *share)
{
    const Shape *earlier = templates_earlier(share);
    return earlier ? earlier : binding_shape_in(engine, share->binding, share->cluster);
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
    const Shape *shape = templates_shape(engine, share);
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

static Sym present_hash(Engine *engine, const Share *share)
{
    const Workload *copy = member_copy(engine, share->binding, share->cluster)->spec;
    return copy->template->hash;
}

static Sym hash_label_of(const Share *share, const Shape *shape)
{
    return labels_get(shape->labels, shapes_hash_label(share->binding->workload->kind));
}

bool templates_is_outdated(Engine *engine, const Share *share, const Shape *shape)
{
    return binding_workload(share->binding)->strategy != UPDATE_ON_DELETE &&
           hash_label_of(share, shape) != present_hash(engine, share);
}

/* An owner that returns to a template keeps the pods that were made from it. */
static void mark_outdated(Engine *engine, Share *share)
{
    Binding *binding = share->binding;
    if (binding_is_kind(binding, KIND_DAEMON_SET) && binding_workload(binding)->max_surge.value > 0)
        warn(engine, "surge of a DaemonSet", binding->workload,
             "maxSurge is not simulated: an old pod goes before its successor comes");
    Sym hash = present_hash(engine, share);
    rollout_begin(share, hash);
    share->spare = 0;
    FOR_EACH_POD (pod, share) {
        pod->outdated = hash_label_of(share, pod->shape) != hash;
        binding->rolling |= pod->outdated;
    }
}

void templates_follow(Engine *engine, Share *share)
{
    if (share->active == 0 && !share->delivered)
        return;
    if (binding_workload(share->binding)->strategy != UPDATE_ON_DELETE)
        mark_outdated(engine, share);
    remove_stray_daemons(engine, share);
}

bool templates_may_roll(const Share *share)
{
    const Binding *binding = share->binding;
    return share->assigned && !binding_is_paused_in(binding, share->cluster) &&
           !(binding->due && binding->admitted >= 0) && !templates_earlier(share);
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
