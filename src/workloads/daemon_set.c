#include "workloads/daemon_set.h"

#include "member/nodes.h"
#include "member/pods.h"
#include "state/bindings.h"
#include "templates/shapes.h"
#include "util/numbers.h"
#include "workloads/deletion.h"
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

static void template_changed(Engine *engine, Work *work, G_GNUC_UNUSED const Shape *earlier)
{
    FOR_EACH_POD (pod, work)
        if (is_astray(engine, pod))
            pod_terminate(engine, pod);
}

static void scale_down(Engine *engine, Work *work, unsigned set)
{
    if (!work_is_applied(work))
        replicas_scale_down(engine, work, set);
}

/* The pods of one node. Only in a surge are there two. */
typedef struct {
    Pod *present, *outdated;
    bool has_terminating;
} NodePods;

static bool surges(const Work *work)
{
    const WorkloadSpec *spec = binding_workload(work->binding);
    return spec->strategy == UPDATE_ROLLING && spec->max_surge.value > 0;
}

/* By node. Of those that may not share a node, the oldest stays, and the others are deleted. */
static NodePods *sort_onto_nodes(Engine *engine, Work *work)
{
    cluster_nodes(work->cluster);
    NodePods *all = g_new0(NodePods, work->cluster->node_count);
    bool may_pair = surges(work);
    FOR_EACH_POD (pod, work) {
        if (!pod->node)
            continue;
        NodePods *there = &all[pod->node->index];
        Pod **place = pod->outdated ? &there->outdated : &there->present;
        if (!pod_is_active(pod))
            there->has_terminating = true;
        else if (*place || (!may_pair && (there->present || there->outdated)))
            pod_terminate(engine, pod);
        else
            *place = pod;
    }
    return all;
}

/* How its nodes stand. */
typedef struct {
    int32_t wanted; /* they should get a pod, if they had none */
    int32_t held;   /* they do, or have one */
} NodeCounts;

/* Gives a pod to each node that lacks one. */
static NodeCounts serve_nodes(PodControl *control, const NodePods *all)
{
    Work *work = control->work;
    Node *const *nodes = cluster_nodes(work->cluster);
    const Shape *shape = work_shape(control->engine, work, 0);
    bool counts_all = work_is_rolling(work), waits_for_exits = !surges(work);
    NodeCounts counts = {0};
    for (size_t i = 0; i < work->cluster->node_count; i++) {
        bool is_served = all[i].present || all[i].outdated;
        bool is_wanted = (counts_all || !is_served) && belongs_on(shape, nodes[i], EFFECTS_HARD);
        counts.wanted += is_wanted;
        counts.held += is_wanted || is_served || all[i].has_terminating;
        if (is_wanted && !is_served && !(waits_for_exits && all[i].has_terminating) &&
            pod_control_may_create(control))
            pod_control_create_next(control, nodes[i]);
    }
    return counts;
}

/* An old pod goes once its successor is available, or when it is no longer ready itself. Returns
 * on how many nodes two are left. */
static int32_t end_surges(Engine *engine, const Work *work, NodePods *all)
{
    int32_t left = 0;
    for (size_t i = 0; i < work->cluster->node_count; i++) {
        if (!all[i].present || !all[i].outdated)
            continue;
        if (all[i].present->available || !all[i].outdated->ready)
            pod_terminate(engine, g_steal_pointer(&all[i].outdated));
        else
            left++;
    }
    return left;
}

/* As rollingUpdate does with a maxSurge. An old pod that is not available is no reason to wait. */
static void surge(PodControl *control, NodePods *all, int32_t most)
{
    Work *work = control->work;
    Node *const *nodes = cluster_nodes(work->cluster);
    const Shape *shape = work_shape(control->engine, work, 0);
    int32_t free = most - end_surges(control->engine, work, all);
    for (size_t i = 0; i < work->cluster->node_count; i++) {
        const Pod *old = all[i].present ? NULL : all[i].outdated;
        if (!old || (old->available && free <= 0) || !belongs_on(shape, nodes[i], EFFECTS_HARD) ||
            !pod_control_may_create(control))
            continue;
        free -= old->available;
        if (!old->ready)
            binding_enqueue(control->engine, work->binding, 0);
        pod_control_create_next(control, nodes[i]);
    }
}

static void scale_up(PodControl *control, G_GNUC_UNUSED int32_t desired)
{
    Work *work = control->work;
    const WorkSet *own = &work->sets[0];
    if (own->counts.bound < own->counts.active)
        FOR_EACH_POD (pod, work)
            if (!pod->bound && is_astray(control->engine, pod))
                pod_terminate(control->engine, pod);
    NodePods *all = sort_onto_nodes(control->engine, work);
    int32_t left = own->counts.active + own->counts.terminating;
    NodeCounts nodes =
        own->status.succeeded > 0 ? (NodeCounts){left, left} : serve_nodes(control, all);
    if (work_rolls_by(work, UPDATE_ROLLING)) {
        const WorkloadSpec *spec = binding_workload(work->binding);
        int32_t pace = (int32_t)greater(
            1, int_or_percent_of(surges(work) ? spec->max_surge : spec->max_unavailable,
                                 nodes.wanted, true));
        if (surges(work))
            surge(control, all, pace);
        else
            delete_outdated_pods(control->engine, work, 0, nodes.held - pace);
    }
    g_free(all);
}

static int32_t completions(G_GNUC_UNUSED const Binding *binding, G_GNUC_UNUSED unsigned set)
{
    return -1;
}

/* It has no count that would show a missing pod. */
static bool is_whole(const Engine *engine, const Work *work)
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
    .is_whole = is_whole,
};
