#include "workloads/daemon_set.h"

#include "member/nodes.h"
#include "member/pods.h"
#include "templates/shapes.h"
#include "util/numbers.h"
#include "workloads/deletion_order.h"
#include "workloads/pod_control.h"
#include "workloads/replica_set.h"
#include "workloads/update.h"

/* It follows the DaemonSet controller's NodeShouldRunDaemonPod. */
static bool belongs_on(const Shape *shape, const Node *node, unsigned taint_effects)
{
    const NodeRules *rules = shape->rules;
    return (!rules->node_name || rules->node_name == node->object->name) &&
           node_rules_select(rules, node->object->name, node->object->labels) &&
           !taints_untolerated(node->taints, rules->tolerations, taint_effects);
}

/* Whether it is on or for a node that the member's template no longer wants. */
static bool is_astray(Engine *engine, const Pod *pod)
{
    /* A taint evicts a pod that runs in its own time. */
    return pod->node && pod_is_active(pod) &&
           !belongs_on(work_shape(engine, pod->work, 0), pod->node,
                       pod->bound ? 0 : EFFECT_NO_EXECUTE);
}

void daemon_sets_review_node(Engine *engine, Node *node)
{
    g_autoptr(GPtrArray) pods = node_pods_by_age(node);
    FOR_EACH_IN (Pod, pod, pods)
        if (pod->work->binding->spec.ops->per_node && is_astray(engine, pod))
            pod_terminate(engine, pod);
}

static void template_changed(Engine *engine, Work *work)
{
    const WorkloadSpec *spec = binding_workload(work->binding);
    if (spec->strategy != UPDATE_ON_DELETE && spec->max_surge.value > 0)
        warn(engine, "surge of a DaemonSet", work->binding->spec.workload,
             "maxSurge is not simulated: an old pod goes before its successor comes");
    FOR_EACH_POD (pod, work)
        if (is_astray(engine, pod))
            pod_terminate(engine, pod);
}

static void scale_down(Engine *engine, Work *work, unsigned set)
{
    if (!work_is_applied(work))
        replicas_scale_down(engine, work, set);
}

/* Gives a pod to each node that lacks one. Returns on how many nodes one should run. */
static int32_t serve_nodes(PodControl *control)
{
    Work *work = control->work;
    Cluster *cluster = work->cluster;
    Node *const *nodes = cluster_nodes(cluster);
    const Pod **served = g_new0(const Pod *, cluster->node_count);
    FOR_EACH_POD (pod, work)
        if (pod->node)
            served[pod->node->index] = pod;
    const Shape *shape = work_shape(control->engine, work, 0);
    int32_t desired = work->sets[0].counts.active;
    for (size_t i = 0; i < cluster->node_count; i++) {
        if ((served[i] && pod_is_active(served[i])) || !belongs_on(shape, nodes[i], EFFECTS_HARD))
            continue;
        desired++;
        if (!served[i] && pod_control_may_create(control))
            pod_control_create_next(control, nodes[i]);
    }
    g_free(served);
    return desired;
}

static void scale_up(PodControl *control, int32_t desired)
{
    Work *work = control->work;
    const WorkSet *own = &work->sets[0];
    if (own->counts.bound < own->counts.active)
        FOR_EACH_POD (pod, work)
            if (!pod->bound && is_astray(control->engine, pod))
                pod_terminate(control->engine, pod);
    desired = own->status.succeeded > 0 ? own->counts.active + own->counts.terminating
                                        : serve_nodes(control);
    if (work_rolls_by(work, UPDATE_ROLLING)) {
        IntOrPercent most = binding_workload(work->binding)->max_unavailable;
        delete_outdated_pods(control->engine, work, 0,
                             desired - (int32_t)greater(1, int_or_percent_of(most, desired, true)));
    }
}

static int32_t completions(G_GNUC_UNUSED const Binding *binding, G_GNUC_UNUSED unsigned set)
{
    return -1;
}

/* It has no count that would show a missing pod. */
static bool is_ready(const Engine *engine, const Work *work)
{
    return !work_backs_off(work, engine->now);
}

const WorkloadOps daemon_set_ops = {
    .kind = KIND_DAEMON_SET,
    .per_node = true,
    .scale_down = scale_down,
    .scale_up = scale_up,
    .template_changed = template_changed,
    .completions = completions,
    .is_ready = is_ready,
};
