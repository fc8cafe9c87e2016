/* autoscaler.c - the controller of HorizontalPodAutoscalers. Each syncs every 15 s from its
 * arrival, but sleeps through the syncs that could only repeat the last. */
#include "controllers/autoscaling.h"
#include "controllers/controller.h"
#include "document/doc.h"
#include "manifest/fields/definitions.h"
#include "manifest/kubernetes/pod_spec.h"
#include "state/lookup.h"

#include <string.h>

static const AutoscalerSpec *spec_of(const Entry *entry)
{
    return entry->stored.object->spec;
}

static const AutoscalerStatus *status_of(const Entry *entry)
{
    return entry->status;
}

/* Autoscalers are filed under the usual name of their target's binding. NULL if it can have none.
 */
static Sym heading_of(Pool *pool, const Object *autoscaler)
{
    const AutoscalerSpec *spec = autoscaler->spec;
    if (!spec->target_kind_name || name_fault(NAME_SUBDOMAIN, spec->target_name))
        return NULL;
    return lookup_binding_name(pool, &(Object){.kind = KIND_WORKLOAD,
                                               .kind_name = spec->target_kind_name,
                                               .ns = autoscaler->ns,
                                               .name = spec->target_name});
}

static Sym heading_for(const Engine *engine, const Binding *binding)
{
    return lookup_binding_name(engine->pool, binding_object(binding));
}

static GPtrArray *filed_under(const Engine *engine, Sym heading)
{
    return g_hash_table_lookup(engine->controllers.autoscalers, heading);
}

/* An autoscaler may be older than the WorkloadKind of its target. */
static bool is_scalable(const Engine *engine, const Object *workload)
{
    if (!workload->definitions)
        return true;
    const KindInfo *info =
        definitions_find_kind(engine->decoder, workload->api_version, workload->kind_name);
    return info && (info->traits & TRAIT_SCALABLE);
}

static const Entry *target_entry(const Engine *engine, const Entry *entry)
{
    Target target = autoscaler_target(entry->stored.object);
    const Entry *found = target.kind_name ? lookup_entry(engine, NULL, &target, NULL) : NULL;
    return found && entry_own_binding(found) && is_scalable(engine, found->stored.object) ? found
                                                                                          : NULL;
}

static void set_status(Engine *engine, Entry *entry, const AutoscalerStatus *status)
{
    const AutoscalerStatus *old = status_of(entry);
    bool is_visible = old && memcmp(&old->outcome, &status->outcome, sizeof old->outcome) != 0;
    controller_set_status(engine, entry, POOL_SHARE(engine->pool, status), is_visible);
    controller_wake(engine, &autoscaler_controller, entry, status->sync_at);
}

static Time first_sync_from(const Entry *entry, Time time)
{
    if (time == NEVER)
        return NEVER;
    Time late = (time - entry->stored.created) % AUTOSCALER_SYNC_PERIOD;
    return late ? time + AUTOSCALER_SYNC_PERIOD - late : time;
}

/* What arrives in the same instant as the autoscaler is held to its bounds at once. */
static bool is_due_at_once(const Engine *engine, const Entry *entry)
{
    const AutoscalerStatus *status = status_of(entry);
    const Entry *target =
        engine->now == entry->stored.created && status->outcome.scaled_at == NO_TIME
            ? target_entry(engine, entry)
            : NULL;
    int32_t replicas = target ? workload_scale(binding_workload(target->binding)) : 0;
    return replicas > 0 && (replicas < spec_of(entry)->least || replicas > spec_of(entry)->most);
}

static void wake_all(Engine *engine, Sym heading)
{
    GPtrArray *autoscalers = filed_under(engine, heading);
    for (guint i = 0; autoscalers && i < autoscalers->len; i++) {
        Entry *entry = autoscalers->pdata[i];
        AutoscalerStatus status = *status_of(entry);
        Time at =
            is_due_at_once(engine, entry) ? engine->now : first_sync_from(entry, engine->now + 1);
        if (at < status.sync_at) {
            status.sync_at = at;
            set_status(engine, entry, &status);
        }
    }
}

/* Of the containers that keep running; 0 if one names none. */
static int64_t request_in(const PodSpec *pod)
{
    Quantity whole = resource_list_get(pod->resources.requests, SYM_CPU), sum = 0;
    if (whole != NOT_NAMED)
        return quantity_amount(SYM_CPU, whole);
    FOR_EACH (container, pod->containers) {
        Quantity own = resource_list_get(container->resources.requests, SYM_CPU);
        if (container->role != ROLE_INIT && own == NOT_NAMED)
            return 0;
        sum += container->role != ROLE_INIT ? own : 0;
    }
    return quantity_amount(SYM_CPU, sum);
}

/* Where the containers are not as they were written, only their sum is known. */
static int64_t request_of(const Engine *engine, const Pod *pod)
{
    if (pod->object)
        return request_in(((const WorkloadSpec *)pod->object->spec)->template->spec);
    const Binding *binding = pod->work->binding;
    int64_t sum = amounts_get(pod->shape->request, SYM_CPU);
    if (pod->outdated || binding->spec.overrides.count > 0)
        return sum;
    int64_t written = request_in(binding_workload(binding)->template->spec);
    if (written > 0)
        return written;
    g_autoptr(GPtrArray) ranges = g_ptr_array_new();
    catalog_collect_limit_ranges(&engine->catalog, pod->shape->ns, pod->work->cluster->name,
                                 ranges);
    return ranges->len > 0 ? sum : 0;
}

static int64_t mean_request(const Engine *engine, const Binding *binding)
{
    int64_t sum = 0, pods = 0;
    FOR_EACH_WORK (work, binding) {
        FOR_EACH_POD (pod, work) {
            if (!pod_is_active(pod))
                continue;
            int64_t request = request_of(engine, pod);
            if (request == 0)
                return 0;
            sum = amount_add(sum, request);
            pods++;
        }
    }
    return pods > 0 ? sum / pods : 0;
}

static bool shares_target(const Engine *engine, const Entry *entry, const Entry *target)
{
    FOR_EACH_IN (Entry, other, filed_under(engine, heading_for(engine, target->binding)))
        if (other != entry && target_entry(engine, other) == target)
            return true;
    return false;
}

static ScaleTarget measure(const Engine *engine, const Entry *entry, const Entry *workload)
{
    const Binding *binding = workload->binding;
    ScaleTarget target = {.replicas = workload_scale(binding_workload(binding)),
                          .used = binding_annotations(binding)->cpu_used};
    if (target.used < 0)
        return target;
    int32_t members = 0;
    FOR_EACH_WORK (work, binding) {
        PodCounts counts = work_counts(work);
        target.ready += counts.ready;
        target.unready += counts.active - counts.ready;
        members += counts.active > 0;
    }
    target.copies = binding_is_duplicated(binding) ? MAX(members, 1) : 1;
    target.request = mean_request(engine, binding);
    target.is_shared = shares_target(engine, entry, workload);
    return target;
}

static void warn_of_metrics(Engine *engine, const Entry *entry, const ScaleTarget *target)
{
    const Object *object = entry->stored.object;
    const AutoscalerSpec *spec = object->spec;
    if (target->used < 0 || target->ready == 0)
        return;
    if (target->is_shared)
        warn(engine, "autoscalers of one target", object,
             "another autoscaler has the same target, so neither goes by berth.sim/cpu-used");
    if (spec->has_other_metrics)
        warn(engine, "autoscaler of other metrics", object,
             "only the resource cpu is simulated; as when a metric is missing, it does not scale "
             "down");
    FOR_EACH (metric, spec->cpu)
        if (metric->is_utilization && target->request == 0)
            warn(engine, "autoscaler without requests", object,
                 "a container of %s has no request for cpu, so it has no utilization",
                 spec->target_name);
}

static void reconcile(Engine *engine, Entry *entry, Commands *commands)
{
    const Entry *workload = target_entry(engine, entry);
    ScaleTarget target = workload ? measure(engine, entry, workload) : (ScaleTarget){.used = -1};
    warn_of_metrics(engine, entry, &target);
    AutoscalerStatus status = autoscaler_sync(engine->pool, spec_of(entry), *status_of(entry),
                                              workload ? &target : NULL, engine->now);
    status.sync_at = first_sync_from(entry, status.sync_at);
    set_status(engine, entry, &status);
    if (workload && status.outcome.desired != status.outcome.current) {
        Doc scale = doc_new(commands->arena);
        doc_integer(scale, "spec.replicas", status.outcome.desired);
        commands_patch(commands, workload, scale.map);
    }
}

static void begin(Engine *engine, Entry *entry)
{
    AutoscalerStatus status = {.outcome = NO_OUTCOME,
                               .sync_at = first_sync_from(entry, engine->now)};
    set_status(engine, entry, &status);
}

static Sym file(Engine *engine, Entry *entry)
{
    Sym heading = heading_of(engine->pool, entry->stored.object);
    if (heading && !filed_under(engine, heading))
        g_hash_table_insert(engine->controllers.autoscalers, (void *)heading, g_ptr_array_new());
    if (heading)
        g_ptr_array_add(filed_under(engine, heading), entry);
    return heading;
}

static Sym unfile(Engine *engine, Entry *entry, const Object *as_filed)
{
    Sym heading = heading_of(engine->pool, as_filed);
    GPtrArray *autoscalers = filed_under(engine, heading);
    if (autoscalers && g_ptr_array_remove(autoscalers, entry) && autoscalers->len == 0)
        g_hash_table_remove(engine->controllers.autoscalers, heading);
    return heading;
}

static bool has_any(const Engine *engine)
{
    return engine->catalog.by_kind[KIND_AUTOSCALER].first != NULL;
}

static void object_changed(Engine *engine, Entry *entry, const Object *old, const Object *next)
{
    const Object *object = entry->stored.object;
    if (has_any(engine) && kind_is_replicated(object->kind))
        wake_all(engine, lookup_binding_name(engine->pool, object));
    if (object->kind != KIND_AUTOSCALER)
        return;
    if (old)
        wake_all(engine, unfile(engine, entry, old));
    else
        begin(engine, entry);
    if (next)
        wake_all(engine, file(engine, entry));
}

static void binding_settled(Engine *engine, const Binding *binding)
{
    if (has_any(engine) && binding_annotations(binding)->cpu_used >= 0)
        wake_all(engine, heading_for(engine, binding));
}

/* A database may be from before autoscalers had a status. */
static void restored(Engine *engine)
{
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_AUTOSCALER) {
        if (!entry->status)
            begin(engine, entry);
        file(engine, entry);
        controller_wake(engine, &autoscaler_controller, entry, status_of(entry)->sync_at);
    }
}

const Controller autoscaler_controller = {
    .kinds = KIND_BIT(KIND_AUTOSCALER),
    .timers = TIMERS_OF_AUTOSCALERS,
    .reconcile = reconcile,
    .object_changed = object_changed,
    .binding_settled = binding_settled,
    .restored = restored,
};
