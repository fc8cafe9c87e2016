#include "member/gang_placement.h"

#include "member/pods.h"

static int64_t min_available(const Work *work)
{
    const GangPolicy *gang = binding_grouping(work->binding)->gang;
    int64_t sent = 0;
    FOR_EACH_SET (set, work)
        sent += work->sets[set].spec.count;
    return gang ? MIN(gang->min_available, sent) : 0;
}

bool pod_needs_its_gang(const Pod *pod)
{
    if (!pod_names_volcano(pod))
        return false;
    PodCounts counts = work_counts(pod->work);
    int64_t enough = min_available(pod->work);
    return (enough > 0 ? enough : counts.active) - counts.bound > 1;
}

/* Each group of a LeaderWorkerSet is a gang by itself. */
GPtrArray *gang_waiting_pods(const Pod *pod)
{
    GPtrArray *waiting = g_ptr_array_new();
    FOR_EACH_POD (other, pod->work)
        if (other->waiting && pod_names_volcano(other) &&
            pod_group_index(other) == pod_group_index(pod))
            g_ptr_array_add(waiting, other);
    return waiting;
}

/* Binds a stand-in for each pod that finds a node, until there are enough or cannot be. Returns how
 * many it has bound. */
static guint try_nodes(Engine *engine, const GPtrArray *waiting, guint needed, Pod *stand_ins,
                       Pod **chosen)
{
    guint found = 0;
    for (guint i = 0; found < needed && found + waiting->len - i >= needed; i++) {
        Pod *pod = waiting->pdata[i];
        Cluster *cluster = pod->work->cluster;
        Node *node = node_scheduler_schedule(member_of(engine, cluster)->scheduler, pod);
        if (!node)
            continue;
        stand_ins[found] = (Pod){.shape = pod->shape, .state = POD_RUNNING};
        cluster_bind(cluster, &stand_ins[found], node);
        chosen[found++] = pod;
    }
    return found;
}

bool gang_place(Engine *engine, const GPtrArray *waiting)
{
    const Work *work = ((const Pod *)waiting->pdata[0])->work;
    int64_t enough = min_available(work);
    guint needed = enough > 0 ? (guint)(enough - work_counts(work).bound) : waiting->len;
    g_autofree Pod *stand_ins = g_new(Pod, waiting->len);
    g_autofree Pod **chosen = g_new(Pod *, waiting->len);
    decision_begins(engine);
    guint found = try_nodes(engine, waiting, needed, stand_ins, chosen);
    for (guint i = found; i-- > 0;)
        cluster_unbind(work->cluster, &stand_ins[i]);
    for (guint i = 0; found == needed && i < found; i++) {
        engine->tally.pod_decisions++;
        pod_start(engine, chosen[i], stand_ins[i].node);
    }
    decision_ends(engine);
    return found == needed;
}
