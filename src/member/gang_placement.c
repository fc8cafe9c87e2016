#include "member/gang_placement.h"

#include "member/pending_groups.h"
#include "member/pods.h"
#include "member/schedule_one.h"
#include "state/room_key.h"
#include "state/tracing.h"
#include "state/workload_ops.h"

static int64_t min_available(const Work *work)
{
    const GangPolicy *gang = binding_grouping(work->binding)->gang;
    int64_t sent = 0, done = 0;
    FOR_EACH_SET (set, work) {
        sent += work->sets[set].spec.count;
        done += work->sets[set].status.succeeded;
    }
    int64_t enough = gang ? MIN(gang->min_available, sent) : 0;
    /* As in Volcano, pods that have succeeded count towards it. */
    return enough > 0 && work->binding->spec.ops->ends_with_first_success ? MAX(1, enough - done)
                                                                          : enough;
}

bool pod_needs_its_gang(const Pod *pod)
{
    if (!pod_names_volcano(pod))
        return false;
    PodCounts counts = work_counts(pod->work);
    int64_t enough = min_available(pod->work);
    return enough > 0 ? counts.bound < enough : counts.active - counts.bound > 1;
}

static QueueGroup *queued(Engine *engine, const Pod *pod)
{
    return &pod_queue_group(&engine->fleet.pod_queue, pod->work->cluster, pod)->queued;
}

/* Wakes the pods that wait together with this one, and lists them, oldest first. Each group of a
 * LeaderWorkerSet is a gang by itself. */
static GPtrArray *wake_gang(Engine *engine, const Pod *pod)
{
    GPtrArray *waiting = g_ptr_array_new();
    g_autoptr(GPtrArray) pending = pending_pods_of_group(engine, pod);
    FOR_EACH_IN (Pod, other, pending)
        if (other->waiting && pod_names_volcano(other)) {
            queue_activate(&engine->fleet.pod_queue.queue, queued(engine, other));
            g_ptr_array_add(waiting, other);
        }
    return waiting;
}

/* The others may be parked if this one is, or if it has waited for them all. */
void gang_retry_without(Engine *engine, const Pod *pod)
{
    const QueueGroup *own = queued(engine, pod);
    if (pod_needs_its_gang(pod) && (queue_is_parked(own) || own->waits_for != WAITS_FOR_FLEET))
        g_ptr_array_unref(wake_gang(engine, pod));
}

typedef struct {
    Pod *pod;
    Pod stand_in; /* which holds its room during the trial */
} Choice;

typedef struct {
    const GPtrArray *waiting;
    guint needed, found;
    Choice *choices;
    const Shape *bottleneck; /* of the last pod that found no node; or NULL */
} Trial;

/* It goes on until there are enough, or cannot be. */
static void try_nodes(Engine *engine, Cluster *cluster, Trial *trial)
{
    for (guint i = 0;
         trial->found < trial->needed && trial->found + trial->waiting->len - i >= trial->needed;
         i++) {
        Pod *pod = trial->waiting->pdata[i];
        Node *node = node_scheduler_schedule(member_of(engine, cluster)->scheduler, pod);
        if (!node) {
            trial->bottleneck = pod->shape;
            continue;
        }
        Choice *choice = &trial->choices[trial->found++];
        *choice = (Choice){pod, {.shape = pod->shape, .state = POD_RUNNING}};
        cluster_bind(cluster, &choice->stand_in, node);
    }
    for (guint i = trial->found; i-- > 0;)
        cluster_unbind(cluster, &trial->choices[i].stand_in);
}

/* Freed room wakes it only if so many pods fit as it needs of the kind that did not. */
static void name_family(Engine *engine, QueueGroup *group, const Trial *trial)
{
    const Shape *shape = trial->bottleneck;
    int64_t pods = (int64_t)trial->needed - trial->waiting->len;
    bool is_traced = false;
    FOR_EACH_IN (const Pod, pod, trial->waiting) {
        pods += pod->shape == shape;
        is_traced |= trace_wants_pod(engine, pod);
    }
    if (!shape || pods <= 0 || is_traced || engine->options.reference)
        return;
    FitPoint need;
    RoomKey key = room_key_of(shape->rules, shape->request, EXITS_OF_NOMINEES, &need);
    need.at[ROOM_RESOURCES] = pods;
    queue_name_family(&engine->fleet.pod_queue.queue, group, POOL_SHARE(engine->pool, &key), &need);
}

/* The pod whose turn is first waits for all. */
static void park(Engine *engine, const Trial *trial)
{
    Queue *queue = &engine->fleet.pod_queue.queue;
    QueueGroup *first = queued(engine, trial->waiting->pdata[0]);
    WaitsFor waits_for = WAITS_FOR_ROOM;
    FOR_EACH_IN (const Pod, pod, trial->waiting) {
        QueueGroup *group = queued(engine, pod);
        queue_name_family(queue, group, NULL, NULL);
        first = heap_key_precedes(&group->turn, &first->turn) ? group : first;
        waits_for = pod_waits_for(pod) == WAITS_FOR_PODS ? WAITS_FOR_PODS : waits_for;
    }
    name_family(engine, first, trial);
    queue_park(queue, first, waits_for);
    FOR_EACH_IN (const Pod, pod, trial->waiting)
        queue_park(queue, queued(engine, pod), WAITS_FOR_FLEET);
}

void gang_schedule(Engine *engine, const Pod *pod)
{
    const Work *work = pod->work;
    g_autoptr(GPtrArray) waiting = wake_gang(engine, pod);
    FOR_EACH_IN (const Pod, each, waiting)
        if (trace_wants_pod(engine, each))
            engine->handlers->pod_attempt(engine, each);
    int64_t enough = min_available(work);
    Trial trial = {waiting, enough > 0 ? (guint)(enough - work_counts(work).bound) : waiting->len,
                   .choices = g_new(Choice, waiting->len)};
    decision_begins(engine);
    if (cluster_is_up(work->cluster))
        try_nodes(engine, work->cluster, &trial);
    if (trial.found < trial.needed) {
        park(engine, &trial);
    } else {
        engine->tally.pod_decisions += trial.found;
        for (guint i = 0; i < trial.found; i++)
            pod_start(engine, trial.choices[i].pod, trial.choices[i].stand_in.node);
    }
    decision_ends(engine);
    g_free(trial.choices);
}
