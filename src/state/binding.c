#include "state/binding.h"

#include <string.h>

const char *binding_state_name(BindingState state)
{
    static const char *const names[BINDING_STATE_COUNT] = {
        "Unmatched", "Suspended", "Gated",    "Pending",  "Admitting", "Paused",
        "Scheduled", "Running",   "Finished", "Rejected", "Failed"};
    return names[state];
}

int assignments_by_name(const void *a, const void *b)
{
    return strcmp(((const Assignment *)a)->cluster->name, ((const Assignment *)b)->cluster->name);
}

GArray *binding_clusters(const Binding *binding)
{
    GArray *clusters = g_array_new(FALSE, FALSE, sizeof(Assignment));
    if (binding->admission.reservation) {
        const GArray *reserved = binding->admission.reservation->assignments;
        g_array_append_vals(clusters, reserved->data, reserved->len);
    }
    for (uint32_t i = 0; i < binding->work_count && !binding->admission.reservation; i++) {
        const Work *work = binding->works[i];
        Assignment assignment = {work->cluster, work->target.replicas};
        if (work->target.assigned)
            g_array_append_val(clusters, assignment);
    }
    g_array_sort(clusters, assignments_by_name);
    return clusters;
}

/* Where the cluster's work is, or would go. */
static uint32_t work_position(const Binding *binding, const Cluster *cluster)
{
    uint32_t low = 0, high = binding->work_count;
    if (high > 0 && binding->works[high - 1]->cluster->id < cluster->id)
        return high;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (binding->works[middle]->cluster->id < cluster->id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Work *binding_work(const Binding *binding, const Cluster *cluster)
{
    uint32_t at = work_position(binding, cluster);
    bool found = at < binding->work_count && binding->works[at]->cluster == cluster;
    return found ? binding->works[at] : NULL;
}

Work **binding_open_work(Binding *binding, const Cluster *cluster)
{
    uint32_t at = work_position(binding, cluster), count = binding->work_count;
    if (at < count && binding->works[at]->cluster == cluster)
        return &binding->works[at];
    binding->work_count++;
    if ((count & (count - 1)) == 0)
        binding->works = g_renew(Work *, binding->works, MAX(1, count * 2));
    if (at < count)
        memmove(&binding->works[at + 1], &binding->works[at], (count - at) * sizeof(Work *));
    binding->works[at] = NULL;
    return &binding->works[at];
}

void busy_works_add(BusyWorks *busy, Work *work)
{
    g_ptr_array_add(busy->works, work);
    busy->is_disordered = true;
}

void busy_works_free(BusyWorks *busy)
{
    g_ptr_array_unref(busy->works);
    g_free(busy);
}

Time binding_wait(const Binding *binding)
{
    bool ran_before = binding->spec.arrived_at < 0 && binding->status.ran_since != NO_TIME &&
                      binding->status.ran_since <= 0;
    if (binding->status.first_started_at == NO_TIME || ran_before)
        return NO_TIME;
    return MAX(0, binding->status.first_started_at - binding->spec.arrived_at);
}

Sym binding_policy_name(const Binding *binding)
{
    if (binding->spec.policy)
        return binding->spec.unclaimed ? NULL : binding->spec.policy->name;
    const Annotations *annotations =
        binding->spec.resource_binding ? binding->spec.resource_binding->annotations : NULL;
    return !annotations          ? NULL
           : annotations->policy ? annotations->policy
                                 : annotations->cluster_policy;
}

Sym binding_namespace(const Binding *binding)
{
    return binding_object(binding)->ns;
}

Sym binding_workload_name(const Binding *binding)
{
    return binding->spec.workload ? binding->spec.workload->name : binding_resource(binding)->name;
}

ApiKind binding_workload_api(const Binding *binding)
{
    if (binding->spec.workload)
        return (ApiKind){binding->spec.workload->api_version, binding->spec.workload->kind_name};
    return binding_resource(binding)->api;
}

bool binding_is_gated(const Binding *binding)
{
    if (binding->spec.gates.count == 0)
        return false;
    bool has_member = false;
    FOR_EACH_WORK (work, binding) {
        if (work->target.assigned &&
            !(work->cluster->spec->features_off & FEATURE_SCHEDULING_GATES))
            return true;
        has_member |= work->target.assigned;
    }
    return !has_member;
}

bool binding_is_held(const Binding *binding)
{
    return binding_pause(binding).all || binding_is_gated(binding);
}

bool binding_lingers_in(const Binding *binding, const Cluster *cluster)
{
    const GArray *tasks = binding->schedule.eviction_tasks;
    for (guint i = 0; tasks && i < tasks->len; i++) {
        const GracefulEvictionTask *task = &g_array_index(tasks, GracefulEvictionTask, i);
        if (task->cluster == cluster && task->lingers)
            return true;
    }
    return false;
}

Sym admission_queue_of(const Binding *binding)
{
    return labels_get(binding_object(binding)->labels, SYM_QUEUE_NAME);
}

bool admission_is_asked_by(const Object *object)
{
    return object->annotations->checks.count > 0 || labels_get(object->labels, SYM_QUEUE_NAME);
}

bool admission_applies(const Binding *binding)
{
    return admission_is_asked_by(binding_object(binding));
}

QuotaJob *admission_holder(const Binding *binding)
{
    const Parts *parts = binding->admission.parts;
    QuotaJob *holder = binding->admission.quota_held;
    for (guint i = 0; parts && i < parts->jobs->len && (!holder || holder->evicted); i++)
        holder = parts->jobs->pdata[i] ? parts->jobs->pdata[i] : holder;
    return holder;
}

void admission_free(Admission *admission)
{
    if (admission->parts)
        g_ptr_array_unref(admission->parts->jobs);
    g_free(admission->parts);
    g_free(admission->quota_held);
    g_free(admission->quota_asked);
    g_free(admission->checks);
}

bool admission_holds_pods(const Binding *binding)
{
    return binding_is_tentative(binding) &&
           (!binding_is_placed(binding) || admission_applies(binding));
}

int32_t binding_pods_of(const Binding *binding, int32_t replicas)
{
    if (!binding->is_indivisible)
        return replicas;
    int64_t pods = 0;
    FOR_EACH_SET (set, binding)
        pods += binding_parallelism(binding, set);
    return (int32_t)MIN(pods * replicas, INT32_MAX);
}

PodName pod_name(const Pod *pod)
{
    PodName name;
    if (pod->object) {
        g_snprintf(name.text, sizeof name.text, "%s/%s", pod->shape->ns, pod->object->name);
        return name;
    }
    const Binding *binding = pod->work->binding;
    Sym set = binding_infix_of_set(binding, pod->set);
    if (set)
        g_snprintf(name.text, sizeof name.text, "%s/%s-%s-%u", pod->shape->ns,
                   binding_workload_name(binding), set, pod->ordinal);
    else
        g_snprintf(name.text, sizeof name.text, "%s/%s-%u", pod->shape->ns,
                   binding_workload_name(binding), pod->ordinal);
    return name;
}

bool binding_has_targets(const Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        if (work->target.assigned)
            return true;
    return false;
}

int64_t binding_assigned_replicas(const Binding *binding)
{
    int64_t replicas = 0;
    FOR_EACH_WORK (work, binding)
        replicas += work->target.replicas;
    return replicas;
}

int64_t binding_ready_pods(const Binding *binding)
{
    int64_t ready = 0;
    FOR_EACH_WORK (work, binding) {
        PodCounts counts = work_counts(work);
        ready += counts.ready;
        if (counts.lost > 0)
            FOR_EACH_POD (pod, work)
                ready -= pod->ready && pod->lost;
    }
    return ready;
}
