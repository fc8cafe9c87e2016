#include "member/schedule_one.h"

#include "member/gang_placement.h"
#include "member/kubelet.h"
#include "member/lost_work.h"
#include "member/pods.h"
#include "model/node_table.h"
#include "state/binding_groups.h"
#include "state/bindings.h"
#include "state/room_key.h"
#include "state/tracing.h"

void pod_enqueue(Engine *engine, Pod *pod)
{
    bool alone = engine->options.reference || pod->tied || pod->nominated ||
                 pod->shape->rules->node_name || trace_wants_pod(engine, pod) ||
                 pod_names_volcano(pod);
    pod_queue_add(&engine->fleet.pod_queue, pod->work->cluster, pod, alone);
}

WaitsFor pod_waits_for(const Pod *pod)
{
    return shape_only_gains_from_exits(pod->shape, pod->work->cluster) ? WAITS_FOR_ROOM
                                                                       : WAITS_FOR_PODS;
}

static void evict_victims(Engine *engine, Pod *preemptor, Node *node, const GPtrArray *victims)
{
    Sym why = pool_sym_printf(engine->pool, "preempted by pod %s", pod_name(preemptor).text);
    FOR_EACH_IN (Pod, victim, victims) {
        if (victim->state == POD_RUNNING) {
            engine->tally.pod_victims++;
            lost_work_add_victim(engine, victim);
            emit(engine, (Event){.type = EVENT_PREEMPTED, .pod = victim, .by_pod = preemptor});
        }
        pod_mark_preempted(victim);
        binding_mark_changed(engine, victim->work->binding);
        /* For a pinned preemptor it is the node that evicts. */
        bool may_recur = preemptor->shape->rules->node_name || pod_would_be_back_at_once(victim);
        pod_delete(engine, victim, why, FAILURE_DISRUPTS | (may_recur ? FAILURE_MAY_RECUR : 0));
    }
    /* Lesser preemptors that counted on this node must look again. */
    g_autoptr(GPtrArray) outranked = g_ptr_array_new();
    LINKS_FOR_EACH (nominee, node->cluster->nominees, Pod, on_node)
        if (nominee->node == node && nominee->shape->priority < preemptor->shape->priority)
            g_ptr_array_add(outranked, nominee);
    g_ptr_array_sort(outranked, pods_by_age);
    FOR_EACH_IN (Pod, nominee, outranked)
        pod_nominate(engine, nominee, NULL);
    if (!preemptor->nominated || preemptor->node != node)
        pod_nominate(engine, preemptor, node);
}

static bool awaits_victims(const Pod *pod)
{
    if (pod->nominated)
        LINKS_FOR_EACH (other, pod->node->pods, Pod, on_node)
            if (other->state == POD_TERMINATING && other->preempted)
                return true;
    return false;
}

/* False if the pod must wait. */
static bool admit_pinned(Engine *engine, Pod *pod)
{
    Node *node = cluster_find_node(pod->work->cluster, pod->shape->rules->node_name);
    if (!node || node_is_down(node) || awaits_victims(pod))
        return false;
    g_autoptr(GPtrArray) victims = g_ptr_array_new();
    Sym refusal = kubelet_admit(engine->pool, node, pod->shape, victims);
    if (trace_wants_pod(engine, pod))
        engine->handlers->pod_admission(engine, pod, refusal, victims);
    if (!refusal && victims->len > 0) {
        evict_victims(engine, pod, node, victims);
        return false;
    }
    if (refusal) {
        if (pod->nominated)
            pod_nominate(engine, pod, NULL);
        pod_set_node(engine, pod, node);
        pod_kill(engine, pod, refusal, FAILURE_MAY_RECUR);
    } else {
        pod_start(engine, pod, node);
        engine->handlers->node_charged(engine, node);
    }
    return true;
}

static PreemptionResult preempt(Engine *engine, Pod *pod)
{
    Cluster *cluster = pod->work->cluster;
    if (!pod->nominated && !cluster_has_pods_below(cluster, pod->shape->priority))
        return PREEMPTION_NONE;
    Node *node;
    g_autoptr(GPtrArray) victims = g_ptr_array_new();
    PreemptionResult result =
        node_scheduler_preempt(member_of(engine, cluster)->scheduler, pod, &node, victims);
    if (result == PREEMPTION_FOUND)
        evict_victims(engine, pod, node, victims);
    else if (result == PREEMPTION_NONE && pod->nominated)
        pod_nominate(engine, pod, NULL);
    return result;
}

/* A plan is for the flavors of the groups that are starting. */
static bool has_other_flavors(const Pod *pod)
{
    const Binding *binding = pod->work->binding;
    const QuotaJob *part =
        binding->admission.parts ? binding_part(binding, pod_group_index(pod)) : NULL;
    return part && part->flavors.at != binding->admission.flavors.at;
}

Node *pod_planned_node(const Member *member, const Pod *pod)
{
    if (pod->outdated || pod->work->spec.keeps_template || has_other_flavors(pod))
        return NULL;
    for (guint i = member->planned->len; i-- > 0;)
        if (g_array_index(member->planned, PlannedNode, i).set == pod->set)
            return g_array_index(member->planned, PlannedNode, i).node;
    return NULL;
}

/* Pods are made set by set, so what is left of an earlier set's nodes will not be used. A pod
 * that the plan did not foresee may take any of its room, and so ends it. */
static Node *take_planned_node(Member *member, const Pod *pod)
{
    Node *node = pod_planned_node(member, pod);
    if (!node)
        g_array_set_size(member->planned, 0);
    for (bool is_taken = !node; !is_taken;) {
        guint last = member->planned->len - 1;
        is_taken = g_array_index(member->planned, PlannedNode, last).set == pod->set;
        g_array_set_size(member->planned, last);
    }
    return node;
}

/* False if the pod must wait. Given `preemption`, it then tries that and says how it went. */
static bool place(Engine *engine, Pod *pod, PreemptionResult *preemption)
{
    Cluster *cluster = pod->work->cluster;
    if (!cluster_is_up(cluster))
        return false;
    if (cluster_is_summary_only(cluster)) {
        if (!engine->fleet.places_at_once && cluster_summary_lacks(cluster, pod->shape))
            return false;
        pod_start(engine, pod, NULL);
        return true;
    }
    if (pod->shape->rules->node_name)
        return admit_pinned(engine, pod);

    Member *member = member_of(engine, cluster);
    if (trace_wants_pod(engine, pod))
        engine->handlers->pod_attempt(engine, pod);
    decision_begins(engine);
    Node *node = member->planned->len > 0 ? take_planned_node(member, pod) : NULL;
    if (!node)
        node = node_scheduler_schedule(member->scheduler, pod);
    if (node) {
        engine->tally.pod_decisions++;
        pod_start(engine, pod, node);
    } else if (preemption) {
        *preemption = preempt(engine, pod);
    }
    decision_ends(engine);
    return node != NULL;
}

void pod_launch(Engine *engine, Pod *pod)
{
    Binding *binding = pod->work->binding;
    bool is_free = pod->state == POD_PENDING && !admission_holds_pods(binding);
    bool skips_line = engine->fleet.places_at_once || pod->shape->rules->node_name ||
                      cluster_is_summary_only(pod->work->cluster);
    if (is_free && skips_line && place(engine, pod, NULL))
        return;
    if (!pod->announced)
        pod_announce(engine, pod);
    if (is_free && !pod->waiting) {
        engine->fleet.pods_go_first |= binding_priority(binding) > pod->shape->priority;
        pod_enqueue(engine, pod);
    }
    if (!is_free)
        pod_leave_idle(pod);
}

void binding_launch_idle_pods(Engine *engine, Binding *binding)
{
    if (admission_holds_pods(binding))
        return;
    binding->counts.has_idle = false;
    FOR_EACH_WORK (work, binding)
        FOR_EACH_POD (pod, work)
            if (pod->state == POD_PENDING && !pod->waiting && work_is_applied(work))
                pod_launch(engine, pod);
}

/* Whether news of other nodes can help it only by giving it their free room. */
static bool waits_for_its_node(const Engine *engine, const Pod *pod, PreemptionResult preemption)
{
    const Cluster *cluster = pod->work->cluster;
    return (pod->tied ? preemption != PREEMPTION_FOUND : preemption == PREEMPTION_WAIT) &&
           pod->node && !pod->shape->rules->node_name && !pod->shape->affinity &&
           cluster->table->affinity_residents == 0 && pod_waits_for(pod) == WAITS_FOR_ROOM &&
           !engine->options.reference && !trace_wants_pod(engine, pod);
}

static void name_family(Engine *engine, PodGroup *group, Exits exits)
{
    const Shape *shape = group->shape;
    FitPoint need;
    RoomKey key = room_key_of(shape->rules, shape->request, exits, &need);
    queue_name_family(&engine->fleet.pod_queue.queue, &group->queued,
                      POOL_SHARE(engine->pool, &key), &need);
}

/* It may have moved to another group as it failed, and that may be parked already. */
static void park(Engine *engine, Pod *pod, PreemptionResult preemption)
{
    PodQueue *pods = &engine->fleet.pod_queue;
    PodGroup *group = pod_queue_group(pods, pod->work->cluster, pod);
    if (queue_is_parked(&group->queued))
        return;
    bool watches = waits_for_its_node(engine, pod, preemption);
    if (watches)
        pod_queue_watch(pods, group, pod->node);
    if (watches ? !pod->tied : !group->alone)
        name_family(engine, group,
                    watches || pod->shape->never_preempts ? EXITS_OF_NOMINEES : EXITS_OF_PODS);
    else
        queue_name_family(&pods->queue, &group->queued, NULL, NULL);
    queue_park(&pods->queue, &group->queued,
               watches && pod->tied ? WAITS_FOR_FLEET : pod_waits_for(pod));
}

/* By default Volcano preempts nobody. */
void schedule_one(Engine *engine, PodGroup *group)
{
    Pod *pod = pod_group_head(group);
    PreemptionResult preemption = PREEMPTION_NONE;
    bool names_volcano = pod_names_volcano(pod);
    if (names_volcano && pod_needs_its_gang(pod))
        gang_schedule(engine, pod);
    else if (!place(engine, pod, names_volcano ? NULL : &preemption))
        park(engine, pod, preemption);
}
