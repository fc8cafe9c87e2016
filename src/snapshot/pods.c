/* pods.c - the pods of a work. Each is written as what sets it apart from the one before,
 * which is mostly its node alone. */
#include "member/pods.h"
#include "member/schedule_one.h"
#include "member/taint_eviction.h"
#include "snapshot/saved.h"
#include "state/workload_ops.h"

typedef struct {
    const Shape *shape;
    const Object *object;
    Sym node;
    uint64_t serial, revision;
    Time created, started, timer;
    Time ready_at; /* NO_TIME if it is `started` */
    Time gone_at;  /* NO_TIME if it is `timer` */
    Time evict_at; /* NO_TIME if its node's taints tell */
    uint32_t ordinal, set;
    PodState state;
    bool is_workload; /* a bare pod's object is its binding's */
    bool nominated, tied, preempted, outdated, waiting, announced;
    bool unready, unavailable; /* though it runs */
    bool disrupted, fails_at_exit;
} SavedPod;

static const SavedPod usual_first = {.timer = NEVER,
                                     .ready_at = NO_TIME,
                                     .gone_at = NO_TIME,
                                     .evict_at = NO_TIME,
                                     .state = POD_RUNNING,
                                     .announced = true};

/* clang-format off */
SAVED_FORM(pod_form, SavedPod,
    OPTIONAL("ordinal", SavedPod, ordinal, COUNT),
    OPTIONAL("object", SavedPod, object, OBJECT),
    OPTIONAL("bare", SavedPod, is_workload, FLAG),
    OPTIONAL("set", SavedPod, set, COUNT),
    OPTIONAL("state", SavedPod, state, WORD,
             .words = "Gated Pending Running Terminating Succeeded Failed"),
    OPTIONAL("node", SavedPod, node, TEXT),
    OPTIONAL("shape", SavedPod, shape, SHAPE),
    OPTIONAL("serial", SavedPod, serial, COUNT),
    OPTIONAL("revision", SavedPod, revision, COUNT),
    OPTIONAL("createdAt", SavedPod, created, TIME),
    OPTIONAL("startedAt", SavedPod, started, TIME),
    OPTIONAL("timerAt", SavedPod, timer, TIME),
    OPTIONAL("readyAt", SavedPod, ready_at, TIME),
    OPTIONAL("goneAt", SavedPod, gone_at, TIME),
    OPTIONAL("evictAt", SavedPod, evict_at, TIME),
    OPTIONAL("unready", SavedPod, unready, FLAG),
    OPTIONAL("unavailable", SavedPod, unavailable, FLAG),
    OPTIONAL("disrupted", SavedPod, disrupted, FLAG),
    OPTIONAL("failsAtExit", SavedPod, fails_at_exit, FLAG),
    OPTIONAL("nominated", SavedPod, nominated, FLAG),
    OPTIONAL("tied", SavedPod, tied, FLAG),
    OPTIONAL("preempted", SavedPod, preempted, FLAG),
    OPTIONAL("outdated", SavedPod, outdated, FLAG),
    OPTIONAL("waiting", SavedPod, waiting, FLAG),
    OPTIONAL("announced", SavedPod, announced, FLAG));
/* clang-format on */

static SavedPod usual_after(SavedPod pod)
{
    pod.object = NULL;
    pod.ordinal++;
    pod.serial++;
    pod.revision++;
    return pod;
}

static SavedPod saved_pod(const Engine *engine, const Pod *pod)
{
    bool is_workload = pod->object && pod->object == pod->work->binding->spec.workload;
    bool runs = pod->state == POD_RUNNING;
    return (SavedPod){.shape = pod->shape,
                      .object = is_workload ? NULL : pod->object,
                      .node = pod->node ? pod->node->object->name : NULL,
                      .serial = pod->timer.order,
                      .revision = pod->revision,
                      .created = pod->created,
                      .started = pod->started,
                      .timer = pod->timer.slot ? pod->timer.time : NEVER,
                      .ready_at = runs && pod->ready_at != pod->started ? pod->ready_at : NO_TIME,
                      .gone_at = pod->state == POD_TERMINATING && (pod->lost || pod->fails_at_exit)
                                     ? pod->gone_at
                                     : NO_TIME,
                      .evict_at = taint_eviction_kept(engine, pod),
                      .unready = runs && !pod->ready,
                      .unavailable = runs && !pod->available,
                      .disrupted = pod->disrupted,
                      .fails_at_exit = pod->fails_at_exit,
                      .ordinal = pod->ordinal,
                      .set = pod->set,
                      .state = pod->state,
                      .is_workload = is_workload,
                      .nominated = pod->nominated,
                      .tied = pod->tied,
                      .preempted = pod->preempted,
                      .outdated = pod->outdated,
                      .waiting = pod->waiting,
                      .announced = pod->announced};
}

void pods_save(Saving *saving, const Work *work)
{
    if (!work->pods.first)
        return;
    SavedPod usual = usual_first;
    json_begin_list(&saving->json, "pods");
    FOR_EACH_POD (pod, work) {
        SavedPod saved = saved_pod(saving->engine, pod);
        json_begin_object(&saving->json, NULL);
        fields_save(saving, &pod_form, &saved, &usual);
        json_end_object(&saving->json);
        usual = usual_after(saved);
    }
    json_end_list(&saving->json);
}

static bool holds_room(const SavedPod *pod)
{
    return pod->state == POD_RUNNING || pod->state == POD_TERMINATING;
}

static bool is_possible(const SavedPod *pod, const Binding *binding)
{
    const Object *object = pod->is_workload ? binding->spec.workload : pod->object;
    if (!pod->shape || !pod->shape->ns || pod->set >= binding->set_count ||
        (pod->outdated && !binding->spec.workload) || (object && object->kind != KIND_POD) ||
        (pod->fails_at_exit && !binding->spec.ops->pod_failed) ||
        (pod->state == POD_RUNNING && !pod->unready && pod->ready_at == NEVER))
        return false;
    if (holds_room(pod))
        return !pod->waiting && !pod->nominated && pod->started != NO_TIME && pod->started != NEVER;
    return pod->timer == NEVER &&
           (pod->state == POD_PENDING || !(pod->waiting || pod->nominated)) &&
           (pod->node || !(pod->nominated || (pod->tied && pod->state <= POD_PENDING)));
}

static void restore_pod(Restoring *restoring, Work *work, const SavedPod *saved)
{
    Engine *engine = restoring->engine;
    Node *node = node_named(restoring, work->cluster, saved->node);
    if (!saved_check(restoring, is_possible(saved, work->binding), "a pod contradicts itself"))
        return;
    if (saved->shape->ns != binding_namespace(work->binding)) /* an override has moved it */
        g_hash_table_add(engine->catalog.inhabited, (void *)saved->shape->ns);
    bool runs = saved->state == POD_RUNNING;
    Pod *pod = slab_take(&engine->fleet.pod_slab, sizeof *pod);
    *pod = (Pod){.shape = saved->shape,
                 .node = node,
                 .work = work,
                 .object = saved->is_workload ? work->binding->spec.workload : saved->object,
                 .timer.order = saved->serial,
                 .created = saved->created,
                 .started = saved->started,
                 .revision = saved->revision,
                 .ordinal = saved->ordinal,
                 .set = (uint8_t)saved->set,
                 .state = (uint8_t)saved->state,
                 .tied = saved->tied,
                 .preempted = saved->preempted,
                 .outdated = saved->outdated,
                 .announced = saved->announced,
                 .ready = runs && !saved->unready,
                 .available = runs && !saved->unavailable,
                 .lost = holds_room(saved) && node && node_is_down(node),
                 .disrupted = saved->disrupted,
                 .fails_at_exit = saved->fails_at_exit};
    if (runs)
        pod->ready_at = saved->ready_at != NO_TIME ? saved->ready_at : saved->started;
    else
        pod->gone_at = saved->gone_at != NO_TIME ? saved->gone_at : saved->timer;
    pod_join_work(engine, pod);
    taint_eviction_keep(engine, pod, holds_room(saved) ? saved->evict_at : NO_TIME);
    timer_set(engine, TIMERS_OF_PODS, &pod->timer, saved->timer);
    binding_restore_entry(restoring, work->binding, saved->object);
    if (holds_room(saved))
        cluster_bind(work->cluster, pod, node);
    else if (saved->nominated)
        g_ptr_array_add(restoring->nominees, pod);
    else if (saved->waiting)
        pod_enqueue(engine, pod);
}

void pods_restore(Restoring *restoring, Work *work, const Value *saved)
{
    const Value *list = saved_list(restoring, saved, "pods");
    SavedPod pod = usual_first;
    VALUE_FOR_EACH (item, list) {
        if (!fields_restore(restoring, item, &pod_form, &pod))
            return;
        restore_pod(restoring, work, &pod);
        pod = usual_after(pod);
    }
}

static int by_revision(const void *left, const void *right)
{
    uint64_t a = (*(Pod *const *)left)->revision, b = (*(Pod *const *)right)->revision;
    return (a > b) - (a < b);
}

/* The last event about a nominee told of its nomination, which gives back their order. */
void pods_finish(Restoring *restoring)
{
    g_ptr_array_sort(restoring->nominees, by_revision);
    FOR_EACH_IN (Pod, pod, restoring->nominees) {
        cluster_nominate(pod->work->cluster, pod, pod->node);
        pod_enqueue(restoring->engine, pod);
    }
}
