/* invariants.c - each rule is checked by counting afresh, not by asking the code under test. */
#include "engine/invariants.h"

#include "engine/gang_invariants.h"
#include "engine/quota_invariants.h"
#include "state/state.h"
#include "state/workload_ops.h"
#include "templates/shapes.h"

#include <stdarg.h>

#define MOST_EVENTS_IN_A_SETTLING 20000

void watch_init(Watch *watch, void (*report)(const char *, void *), void *context)
{
    *watch = (Watch){.report = report,
                     .context = context,
                     .may_evict = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .passed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .loaded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .completions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .duplicated = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .gangs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     .overdrafts = g_hash_table_new(g_str_hash, g_str_equal)};
}

void watch_clear(Watch *watch)
{
    g_hash_table_unref(watch->may_evict);
    g_hash_table_unref(watch->passed);
    g_hash_table_unref(watch->loaded);
    g_hash_table_unref(watch->duplicated);
    g_hash_table_unref(watch->completions);
    g_hash_table_unref(watch->gangs);
    g_hash_table_unref(watch->overdrafts);
}

void watch_require(Watch *watch, bool holds, const char *format, ...)
{
    if (holds)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *breach = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    watch->report(breach, watch->context);
}

static bool checks_let_victims_go(const Watch *watch, const Binding *binding)
{
    bool waits = false;
    for (const Check *check = binding->admission.checks;
         check < binding->admission.checks + binding->admission.check_count; check++) {
        if (check->state == CHECK_PREEMPTION_REQUIRED)
            return true;
        bool defers = watch->timing == TIMING_PER_CHECK ? g_str_has_prefix(check->name, "deferring")
                                                        : watch->timing == TIMING_DEFERRED;
        waits |= defers && check->state != CHECK_READY;
    }
    return !waits;
}

static void note_checks(Watch *watch, const Binding *binding)
{
    uint32_t ready = 0;
    for (uint32_t i = 0; i < binding->admission.check_count; i++)
        ready += binding->admission.checks[i].state == CHECK_READY;
    if (ready == binding->admission.check_count)
        g_hash_table_add(watch->passed, g_strdup(binding->name));
    if (checks_let_victims_go(watch, binding))
        g_hash_table_insert(watch->may_evict, g_strdup(binding->name),
                            GINT_TO_POINTER(binding->admission.attempt));
}

static bool is_queued(const Binding *binding)
{
    return labels_get(binding_object(binding)->labels, SYM_QUEUE_NAME);
}

static void check_preemption(Watch *watch, const Binding *victim, const Binding *by)
{
    watch->victims++;
    watch_require(watch, !by->spec.suspended && by->spec.gates.count == 0,
                  "held work evicts nobody: %s evicts %s", by->name, victim->name);
    bool allowed =
        checks_let_victims_go(watch, by) ||
        GPOINTER_TO_INT(g_hash_table_lookup(watch->may_evict, by->name)) == by->admission.attempt;
    watch_require(watch, allowed, "no victim goes before the checks allow: %s evicts %s", by->name,
                  victim->name);
    watch_require(watch, binding_object(victim)->kind != KIND_DAEMON_SET,
                  "a DaemonSet is no victim: %s evicts %s", by->name, victim->name);
    bool is_preemptor = watch->preemptors == PREEMPTORS_ANNOTATED
                            ? binding_annotations(by)->checks.count > 0
                            : watch->preemptors == PREEMPTORS_ALL;
    watch_require(watch, is_preemptor || (is_queued(victim) && is_queued(by)),
                  "outside quota, only those evict whom the setting allows: %s evicts %s", by->name,
                  victim->name);
    watch_require(
        watch,
        binding_priority(victim) < binding_priority(by) || (is_queued(victim) && is_queued(by)),
        "outside quota, only lower priorities are evicted: %s evicts %s", by->name, victim->name);
}

void watch_event(Watch *watch, const Event *event)
{
    watch_require(watch, event->seq == ++watch->seq, "events are numbered without gaps: %d",
                  (int)event->seq);
    watch_require(watch, ++watch->events_unsettled < MOST_EVENTS_IN_A_SETTLING,
                  "every settling ends: at %d ms", (int)event->at);
    if (event->type == EVENT_CHECK_CHANGED)
        note_checks(watch, event->binding);
    else if (event->type == EVENT_PREEMPTED && event->by)
        check_preemption(watch, event->binding, event->by);
    else if (event->type == EVENT_PREEMPTED)
        watch->pod_victims++;
    else if (event->type == EVENT_OBJECT_CHANGED && !event->created)
        watch->quota_has_changed |= event->object->kind == KIND_CLUSTER_QUEUE;
}

/* Of the pods that are reserved room, or of the others, that belong to this plan or to none. */
static int64_t requested(const Node *node, Sym resource, const Reservation *plan, bool reserved)
{
    int64_t sum = 0;
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        if (pod->reservation == plan && (pod->state == POD_RESERVED) == reserved)
            sum += amounts_get(pod->shape->request, resource);
    return sum;
}

/* Room that is being vacated may be promised in parts, to several plans that all wait for it. */
static bool is_vacated_for_others(Engine *engine, const Node *node)
{
    LINKS_FOR_EACH (plan, engine->admission.reservations, Reservation, link)
        FOR_EACH_IN (const Pod, pod, plan->awaited)
            if (pod->node == node && pod->reservation != plan && pod->state == POD_TERMINATING)
                return true;
    return false;
}

static void check_resource(Watch *watch, Engine *engine, const Node *node, Sym resource)
{
    int64_t allocatable = amounts_get(node->spec->allocatable, resource);
    int64_t used = requested(node, resource, NULL, false), charged = used, planned = used;
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        if (!pod->reservation && pod->awaited && pod->state == POD_TERMINATING)
            planned -= amounts_get(pod->shape->request, resource);
    LINKS_FOR_EACH (plan, engine->admission.reservations, Reservation, link) {
        int64_t now = requested(node, resource, plan, false);
        int64_t after = requested(node, resource, plan, true);
        used += now;
        planned += after;
        charged += MAX(now, after);
    }
    Sym name = node->object->name;
    watch_require(watch, used <= allocatable, "no node is overcommitted: %s of %s", resource, name);
    watch_require(watch, (is_vacated_for_others(engine, node) ? planned : charged) <= allocatable,
                  "no two plans share room: %s of %s", resource, name);
    watch_require(watch, node_free(node, resource) == allocatable - charged,
                  "a node's charge equals a recount: %s of %s", resource, name);
}

static bool waits_for_exit_of(const Pod *room, const Pod *pod)
{
    return room->state == POD_RESERVED && pod->state != POD_RESERVED &&
           (pod->reservation == room->reservation ||
            (pod->state == POD_TERMINATING &&
             g_ptr_array_find(room->reservation->awaited, pod, NULL)));
}

static void check_ports(Watch *watch, const Node *node)
{
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node) {
        LINKS_FOR_EACH (other, node->pods, Pod, on_node) {
            bool take_turns = waits_for_exit_of(pod, other) || waits_for_exit_of(other, pod);
            watch_require(watch,
                          pod == other || take_turns ||
                              !host_ports_conflict(pod->shape->ports, other->shape->ports),
                          "a host port is taken once: on %s", node->object->name);
        }
    }
}

static void check_member(Watch *watch, Engine *engine, Cluster *cluster)
{
    for (const Total *total = cluster->totals; total < cluster->totals + cluster->total_count;
         total++) {
        int64_t sum = 0;
        for (size_t i = 0; i < cluster->node_count; i++) {
            const Node *node = cluster_nodes(cluster)[i];
            check_resource(watch, engine, node, total->resource);
            LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
                sum += pod->state == POD_RESERVED
                           ? 0
                           : amounts_get(pod->shape->request, total->resource);
        }
        watch_require(watch, sum == total->requested,
                      "a member's requests equal a recount: %s of %s", total->resource,
                      cluster->name);
    }
    for (size_t i = 0; i < cluster->node_count; i++)
        check_ports(watch, cluster_nodes(cluster)[i]);
}

static void check_health(Watch *watch, const Pod *pod, bool is_down, Time now)
{
    const WorkloadSpec *owner = binding_workload(pod->work->binding);
    bool is_up = pod->state == POD_RUNNING && pod->ready_at <= now;
    watch_require(watch, pod->lost == is_down, "a pod is lost while its node is down: %s",
                  pod_name(pod).text);
    watch_require(watch,
                  is_down ? !pod->ready || (is_up && pod->node->outage == OUTAGE_UNNOTICED)
                          : pod->ready == is_up,
                  "a pod is ready in its time: %s", pod_name(pod).text);
    watch_require(watch,
                  pod->available ==
                      (pod->ready && pod->ready_at + (owner ? owner->min_ready : 0) <= now),
                  "a pod is available in its time: %s", pod_name(pod).text);
    watch_require(watch, !is_down || pod->node->outage != OUTAGE_OUT_OF_SERVICE,
                  "a node that is out of service has no pods: %s", pod_name(pod).text);
}

static void check_indexes(Watch *watch, const Work *work)
{
    int32_t running = 0;
    FOR_EACH_POD (pod, work)
        running += pod->state <= POD_RUNNING || pod->fails_at_exit;
    watch_require(watch,
                  binding_has_ended(work->binding) ||
                      (int32_t)g_hash_table_size(work->status.indexes->running) == running,
                  "each pod of a Job has one index: %s", work->binding->name);
}

static void check_set(Watch *watch, const Work *work, unsigned set, Tally *tally, Time now)
{
    PodCounts recount = {0};
    const Amount *common = work->sets[set].common_request;
    FOR_EACH_POD (pod, work) {
        if (pod->set != set)
            continue;
        bool is_down = pod->bound && pod->node && node_is_down(pod->node);
        tally->pods[is_down && pod->state == POD_RUNNING ? POD_LOST : pod->state]++;
        check_health(watch, pod, is_down, now);
        recount.active += pod->state <= POD_RUNNING;
        recount.bound += pod->state == POD_RUNNING;
        recount.ready += pod->ready;
        recount.available += pod->available;
        recount.lost += is_down && pod->state == POD_RUNNING;
        recount.terminating += pod->state == POD_TERMINATING;
        recount.outdated += pod->outdated;
        watch_require(watch,
                      pod->bound == (pod->state == POD_RUNNING || pod->state == POD_TERMINATING),
                      "only running and terminating pods hold room: %s", pod_name(pod).text);
        watch_require(watch, pod->state > POD_RUNNING || work_is_applied(work),
                      "a member has pods only of what it was sent: %s", pod_name(pod).text);
        watch_require(watch,
                      pod->state > POD_RUNNING || !common || common == pod->shape->request.at,
                      "a common request is that of all: %s", pod_name(pod).text);
    }
    watch_require(watch, memcmp(&recount, &work->sets[set].counts, sizeof recount) == 0,
                  "a work's counts equal a recount: %s", work->binding->name);
}

/* Nothing makes a pod group's pods anew. */
static bool lacks_grouped_pods(const Binding *binding)
{
    if (composition_of(binding->spec.workload))
        FOR_EACH_WORK (work, binding)
            FOR_EACH_SET (set, work)
                if (work->sets[set].counts.active < work->sets[set].spec.count)
                    return true;
    return false;
}

static bool waits_for_something(Engine *engine, const Binding *binding)
{
    if (lacks_grouped_pods(binding) || binding_work_without_copy(engine, binding))
        return true;
    FOR_EACH_WORK (work, binding)
        if (work_counts(work).bound < work_counts(work).active ||
            work_counts(work).terminating > 0 || work_backs_off(work, engine->now) ||
            work_counts(work).lost > 0 || work->status.lacks_replica_set ||
            (binding->spec.ops->has_stable_names &&
             work_counts(work).available < work_counts(work).bound))
            return true;
    /* A bare pod that failed in one member is not replaced, and one may have a StatefulSet's name.
     */
    return binding->status.note || binding_object(binding)->kind == KIND_POD ||
           (binding->spec.ops->has_stable_names &&
            g_hash_table_contains(engine->intake.numbered_pods, binding_workload_name(binding)));
}

static void check_phases(Watch *watch, const Binding *binding)
{
    const Admission *admission = &binding->admission;
    bool is_queued_now = !admission->reservation && (admission->group || admission->quota_asked);
    const Parts *parts = admission->parts;
    bool has_left = parts ? parts->admitted == 0 && parts->evicted > 0
                          : admission->quota_held && admission->quota_held->evicted;
    watch_require(watch,
                  (admission->request == REQUEST_RESERVED) == (admission->reservation != NULL) &&
                      (admission->request == REQUEST_QUEUED) == is_queued_now &&
                      (admission->grant == GRANT_EVICTED) == has_left &&
                      (admission->grant != GRANT_NONE || !admission->quota_held),
                  "the phases agree with what is held: %s", binding->name);
    for (uint32_t i = 0; i < admission->check_count; i++)
        watch_require(watch,
                      admission->grant != GRANT_ADMITTED || admission->reservation ||
                          admission->checks[i].state == CHECK_READY,
                      "what is admitted and asks for no more has passed its checks: %s",
                      binding->name);
    watch_require(watch,
                  !binding_is_loaded(binding) && binding->schedule.phase != SCHEDULE_RECONSIDERED,
                  "no passing phase outlasts a settling: %s", binding->name);
}

static void check_binding(Watch *watch, Engine *engine, const Binding *binding, Tally *tally,
                          Arena *arena)
{
    Sym name = binding->name;
    BindingState state = binding->status.state;
    int32_t running = 0, lingering = 0;
    FOR_EACH_WORK (work, binding) {
        FOR_EACH_SET (set, work)
            check_set(watch, work, set, tally, engine->now);
        if (work->status.indexes)
            check_indexes(watch, work);
        *(is_lingering(work) ? &lingering : &running) += work_counts(work).bound;
    }
    watch_require(watch, running + lingering == binding->counts.bound,
                  "a binding's counts equal a recount: %s", name);
    check_phases(watch, binding);
    const WorkloadSpec *spec = binding_workload(binding);
    if (binding_is_duplicated(binding))
        g_hash_table_add(watch->duplicated, g_strdup(name));
    if (spec && (!binding_has_ended(binding) || !g_hash_table_contains(watch->completions, name)))
        g_hash_table_insert(watch->completions, g_strdup(name), GINT_TO_POINTER(spec->completions));
    int32_t completions = GPOINTER_TO_INT(g_hash_table_lookup(watch->completions, name));
    watch_require(watch,
                  !spec || spec->completions < 0 ||
                      g_hash_table_contains(watch->duplicated, name) ||
                      binding->progress.succeeded <= MAX(completions, spec->succeeded),
                  "no Job exceeds its completions: %s", name);
    if (binding_is_deleted(binding)) {
        watch_require(watch,
                      running + lingering == 0 && !binding->admission.reservation &&
                          binding->counts.terminating > 0,
                      "of deleted work only terminating pods are left: %s", name);
        return;
    }
    tally->bindings[state]++;
    /* Karmada suspends only the scheduling of a binding, and not an eviction that is under way. */
    if (state == BINDING_SUSPENDED || state == BINDING_GATED || state >= BINDING_FINISHED)
        watch_require(watch,
                      running + (state >= BINDING_FINISHED ? lingering : 0) == 0 &&
                          !binding->admission.reservation,
                      "held or ended work has no room: %s", name);
    watch_require(watch, state != BINDING_ADMITTING || binding->admission.reservation,
                  "who is admitting has a reservation: %s", name);
    watch_require(watch,
                  state != BINDING_PENDING || *engine_binding_message(engine, binding, arena),
                  "who is pending says why: %s", name);
    watch_require(watch, state != BINDING_SCHEDULED || waits_for_something(engine, binding),
                  "no work stalls: %s", name);
    check_admission(watch, binding, running);
    check_gang(watch, binding, engine->now);
}

static void check_plans(Watch *watch, Engine *engine)
{
    g_autoptr(GHashTable) victims = g_hash_table_new(NULL, NULL);
    LINKS_FOR_EACH (plan, engine->admission.reservations, Reservation, link) {
        FOR_EACH_IN (Binding, victim, plan->victims)
            watch_require(watch, g_hash_table_add(victims, victim),
                          "no two plans share a victim: %s", victim->name);
        watch_require(watch,
                      plan->victims->len == 0 || !checks_let_victims_go(watch, plan->binding),
                      "victims go as soon as the checks allow: %s", plan->binding->name);
    }
}

void watch_settled(Watch *watch, Engine *engine)
{

    g_autoptr(Arena) arena = arena_new();
    watch->events_unsettled = 0;
    FOR_EACH (cluster, engine_clusters(engine))
        check_member(watch, engine, *cluster);
    check_overdrafts(watch, engine);
    check_plans(watch, engine);

    Tally recount = {0};
    FOR_EACH_BINDING (binding, engine)
        check_binding(watch, engine, binding, &recount, arena);
    const Tally *tally = engine_tally(engine);
    watch_require(watch, memcmp(tally->bindings, recount.bindings, sizeof recount.bindings) == 0,
                  "tallies equal a recount: bindings");
    watch_require(watch, memcmp(tally->pods, recount.pods, sizeof recount.pods) == 0,
                  "tallies equal a recount: pods");
    watch_require(watch,
                  tally->victims == watch->victims && tally->pod_victims == watch->pod_victims &&
                      tally->needless <= tally->victims,
                  "tallies equal a recount: victims");
}
