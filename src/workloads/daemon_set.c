#include "workloads/daemon_set.h"

#include "member/nodes.h"
#include "member/pods.h"
#include "model/node_table.h"
#include "state/bindings.h"
#include "templates/shapes.h"
#include "util/numbers.h"
#include "workloads/daemon_nodes.h"
#include "workloads/deletion.h"
#include "workloads/pod_control.h"
#include "workloads/replica_set.h"
#include "workloads/update.h"

/* Whether it is on or for a node that the member's template no longer wants. */
static bool is_astray(Engine *engine, const Pod *pod)
{
    /* A taint evicts a pod that runs in its own time. */
    return pod->node && pod_is_active(pod) &&
           !daemon_belongs_on(work_shape(engine, pod->work, 0)->rules, pod->node,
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

static bool surges(const Work *work)
{
    const WorkloadSpec *spec = binding_workload(work->binding);
    return spec->strategy == UPDATE_ROLLING && spec->max_surge.value > 0;
}

/* Only in a surge may two pods share a node: an old one and its successor. */
static bool has_older_rival(const DaemonNodes *nodes, const Pod *pod)
{
    for (const GSList *each = daemon_nodes_pods_beside(nodes, pod); each; each = each->next) {
        const Pod *other = each->data;
        if (pod_is_active(other) && other->timer.order < pod->timer.order &&
            (!nodes->surges || other->outdated == pod->outdated))
            return true;
    }
    return false;
}

static void delete_misplaced_pods(Engine *engine, const DaemonNodes *nodes)
{
    g_autoptr(GPtrArray) pods = daemon_nodes_changed_pods(nodes);
    for (guint i = 0; i < pods->len; i++)
        if (!((const Pod *)pods->pdata[i])->bound && is_astray(engine, pods->pdata[i]))
            pod_terminate(engine, g_steal_pointer(&pods->pdata[i]));
    FOR_EACH_IN (Pod, pod, pods)
        if (pod && pod_is_active(pod) && has_older_rival(nodes, pod))
            pod_terminate(engine, pod);
}

static GSequenceIter *first_needing(const DaemonNodes *nodes, NodeNeed need)
{
    return g_sequence_get_begin_iter(nodes->needing[need]);
}

static const DaemonNode *node_at(GSequenceIter *at)
{
    return g_sequence_iter_is_end(at) ? NULL : g_sequence_get(at);
}

static void serve_nodes(PodControl *control, const DaemonNodes *nodes)
{
    for (GSequenceIter *at = first_needing(nodes, NEED_POD);
         node_at(at) && pod_control_may_create(control); at = g_sequence_iter_next(at))
        pod_control_create_next(control, node_at(at)->node);
}

/* As rollingUpdate does with a maxSurge. Nodes of both needs take their turns in one order. */
static void surge(PodControl *control, const DaemonNodes *nodes, int32_t most)
{
    for (GSequenceIter *at = first_needing(nodes, NEED_END_OF_SURGE); node_at(at);
         at = g_sequence_iter_next(at))
        pod_terminate(control->engine, node_at(at)->outdated);
    int32_t free = most - g_sequence_get_length(nodes->needing[NEED_TIME]);
    GSequenceIter *urgent = first_needing(nodes, NEED_SUCCESSOR_NOW);
    GSequenceIter *paced = first_needing(nodes, NEED_SUCCESSOR);
    for (;;) {
        bool is_paced = free > 0 && node_at(paced) &&
                        (!node_at(urgent) ||
                         node_compare_ties(node_at(paced)->node, node_at(urgent)->node) < 0);
        GSequenceIter **at = is_paced ? &paced : &urgent;
        const DaemonNode *there = node_at(*at);
        if (!there || !pod_control_may_create(control))
            return;
        *at = g_sequence_iter_next(*at);
        free -= is_paced;
        if (!there->outdated->ready)
            binding_enqueue(control->engine, control->work->binding, 0);
        pod_control_create_next(control, there->node);
    }
}

static void roll(PodControl *control, const DaemonNodes *nodes)
{
    Work *work = control->work;
    const WorkSet *own = &work->sets[0];
    const WorkloadSpec *spec = binding_workload(work->binding);
    bool is_ending = own->status.succeeded > 0;
    int32_t left = own->counts.active + own->counts.terminating;
    int32_t pace = (int32_t)greater(
        1, int_or_percent_of(nodes->surges ? spec->max_surge : spec->max_unavailable,
                             is_ending ? left : nodes->wanted, true));
    if (nodes->surges)
        surge(control, nodes, pace);
    else
        delete_outdated_pods(control->engine, work, 0, (is_ending ? left : nodes->held) - pace);
}

static void scale_up(PodControl *control, G_GNUC_UNUSED int32_t desired)
{
    Engine *engine = control->engine;
    Work *work = control->work;
    DaemonNodes *nodes =
        daemon_nodes_of(engine, work, work_shape(engine, work, 0)->rules, surges(work));
    delete_misplaced_pods(engine, nodes);
    daemon_nodes_judge(nodes);
    if (work->sets[0].status.succeeded == 0)
        serve_nodes(control, nodes);
    if (work_rolls_by(work, UPDATE_ROLLING))
        roll(control, nodes);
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
