#include "intake/intake.h"

#include "admission/lifecycle.h"
#include "admission/request.h"
#include "admission/reservations.h"
#include "intake/adoption.h"
#include "intake/objects.h"
#include "intake/pod_changes.h"
#include "intake/pod_groups.h"
#include "intake/policies.h"
#include "intake/spec.h"
#include "member/members.h"
#include "member/pod_lookup.h"
#include "member/pod_timers.h"
#include "member/pods.h"
#include "propagation/dispatch.h"
#include "propagation/failover.h"
#include "propagation/schedule.h"
#include "state/bindings.h"
#include "state/lookup.h"
#include "state/status.h"
#include "state/unsaved.h"
#include "templates/dependents.h"
#include "workloads/job.h"
#include "workloads/progress.h"
#include "workloads/update.h"

/* In a queue, `suspend` is Kueue's to set. */
static bool suspends_itself(const Object *workload)
{
    return ((const WorkloadSpec *)workload->spec)->suspend &&
           !labels_get(workload->labels, SYM_QUEUE_NAME);
}

static bool is_born_suspended(const Engine *engine, const Object *object)
{
    if (object->annotations->suspend || suspends_itself(object))
        return true;
    FOR_EACH (rule, engine->scenario->suspend)
        if ((!rule->ns || rule->ns == object->ns) &&
            (!rule->selector || selector_matches(rule->selector, object->labels)))
            return true;
    return false;
}

/* Until there are members and settings, there is the default one. */
static bool some_member_has_scheduler(const Engine *engine, Sym name)
{
    bool is_default = name == SYM_DEFAULT_SCHEDULER;
    FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters) {
        const SchedulerConfig *config = cluster->catalog.config;
        if (config ? scheduler_config_profile(config, name) != NULL : is_default)
            return true;
    }
    return is_default && engine->fleet.clusters->len == 0;
}

static bool some_member_stands_in(const Engine *engine, Sym name)
{
    FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters)
        if (scheduler_config_stands_in(cluster->catalog.config, name))
            return true;
    return engine->fleet.clusters->len == 0 && scheduler_config_stands_in(NULL, name);
}

static void warn_of_scheduler(Engine *engine, const Object *workload)
{
    const WorkloadSpec *spec = workload->spec;
    if (spec->resident_on || spec->complete || spec->has_failed)
        return;
    for (unsigned set = 0; set < workload_set_count(spec); set++) {
        const PodTemplate *template = workload_pod_set(spec, set).template;
        Sym name = template->scheduler_name;
        if (!name || template->node_name)
            continue;
        bool stands_in = name != SYM_DEFAULT_SCHEDULER && some_member_stands_in(engine, name);
        if (!stands_in && some_member_has_scheduler(engine, name))
            continue;
        g_autofree char *cause = g_strconcat("scheduler ", name, NULL);
        warn(
            engine, cause, workload,
            "schedulerName: \"%s\" is not simulated, as no profile has that name: its pods will %s",
            name, stands_in ? "be placed all or none, by the default profile" : "stay Pending");
    }
}

static void warn_of_admission(Engine *engine, const Object *object)
{
    if (object->kind == KIND_DAEMON_SET && admission_is_asked_by(object))
        warn(engine, "admission of a DaemonSet", object,
             "a DaemonSet has no replicas to count: it is charged no quota, and reserves no room");
    FOR_EACH (name, object->annotations->checks) {
        Target target = {.kind = KIND_ADMISSION_CHECK, .name = *name};
        bool is_known = catalog_namesakes(&engine->catalog, &target);
        FOR_EACH (controller, engine->scenario->controllers)
            is_known |= controller->check == *name;
        if (!is_known)
            warn(engine, *name, object,
                 "no AdmissionCheck is named \"%s\": the check counts as one that does not defer",
                 *name);
    }
}

static Cluster *home_of(Engine *engine, const Entry *entry)
{
    return entry->cluster ? members_find(engine, entry->cluster)->cluster : NULL;
}

static Binding *create_binding(Engine *engine, const Entry *entry, const Object *object,
                               Cluster *home)
{
    Binding *binding = binding_new(engine, object, home, entry->stored.serial);
    binding_take_kind(engine, binding);
    binding->spec.suspended = is_born_suspended(engine, object);
    warn_of_admission(engine, object);
    return binding;
}

static void describe(Engine *engine, Binding *binding)
{
    binding_forget_shapes(binding);
    binding_match_policy(engine, binding);
    if (binding_is_placed(binding))
        binding_follow_replicas(engine, binding);
    else
        schedule_set_replicas(binding, workload_replicas(binding));
}

static bool take_new_workload(Engine *engine, Entry *entry, GPtrArray *given)
{
    const Object *object = entry->stored.object;
    const WorkloadSpec *spec = object->spec;
    Binding *owner = owners_binding_for(engine, entry);
    if (owner)
        return adoption_take(engine, owner, entry, given);
    bool is_loaded_pod =
        object->kind == KIND_POD && (spec->phase != PHASE_NONE || object->deleting);
    if (is_loaded_pod && !adoption_accepts_pod(engine, entry))
        return false;
    if (membership_of(object))
        return pod_group_join(engine, entry);

    Cluster *home = home_of(engine, entry);
    bool may_have_record = !home && engine->catalog.by_kind[KIND_RESOURCE_BINDING].first;
    Binding *binding = may_have_record
                           ? lookup_binding(engine, lookup_own_binding_name(engine, object), NULL)
                           : NULL;
    if (binding && binding_workload_name(binding) == object->name) {
        binding->spec.workload = object;
        binding_take_kind(engine, binding);
    } else {
        binding = create_binding(engine, entry, object, home);
    }
    entry->binding = binding;
    if (!binding_is_placed(binding)) {
        binding->spec.gates = spec->template->gates;
        workload_take_status(binding);
    }
    describe(engine, binding);
    warn_of_scheduler(engine, object);
    if (is_loaded_pod &&
        (spec->resident_on || spec->nominated_to || spec->phase >= PHASE_SUCCEEDED))
        adoption_take(engine, binding, entry, given);
    else if (spec->complete || spec->has_failed)
        adoption_note(binding, given);
    return true;
}

Binding *intake_orphan(Engine *engine, Entry *entry, Cluster *cluster)
{
    entry->binding = create_binding(engine, entry, entry->stored.object, cluster);
    describe(engine, entry->binding);
    return entry->binding;
}

Binding *intake_new_binding(Engine *engine, const Entry *entry, const Object *workload)
{
    Binding *binding = create_binding(engine, entry, workload, home_of(engine, entry));
    describe(engine, binding);
    return binding;
}

void intake_replace(Engine *engine, Binding *binding, const Object *workload)
{
    binding->spec.workload = workload;
    binding->spec.gates = binding_workload(binding)->template->gates;
    binding_take_kind(engine, binding);
    describe(engine, binding);
    warn_of_scheduler(engine, workload);
}

static void follow_template(Engine *engine, Binding *binding, const PodTemplate *old)
{
    const WorkloadSpec *spec = binding_workload(binding);
    if (old->gates.at != spec->template->gates.at)
        binding_set_gates(engine, binding,
                          gates_in_both(engine->pool, binding->spec.gates, spec->template->gates));
    binding->spec.template_hash = binding_loaded_hash(binding, spec->template);
    if (!binding_is_placed(binding) || binding_is_due(binding) || admission_applies(binding))
        binding_make_due(engine, binding);
    binding_forget_shapes(binding);
}

static void follow_suspension(Engine *engine, Binding *binding, const Object *old)
{
    const Object *object = binding->spec.workload;
    if (old->annotations->suspend != object->annotations->suspend)
        warn(engine, "suspend annotation changed", object,
             "berth.sim/suspend counts only when a binding is born: use suspend or release");
    bool suspends = suspends_itself(object);
    if (suspends == suspends_itself(old) || binding_has_ended(binding))
        return;
    if (suspends)
        binding_stop(engine, binding, NULL);
    binding_set_suspended(engine, binding, suspends);
    if (!suspends && job_resumes_too_late(engine, binding))
        binding_end(engine, binding, BINDING_FAILED, JOB_DEADLINE_EXCEEDED);
}

static void follow_admission(Engine *engine, Binding *binding, const Object *old)
{
    if (!binding->admission.reservation)
        return;
    if (labels_get(old->labels, SYM_QUEUE_NAME) != admission_queue_of(binding))
        binding_make_due(engine, binding);
    else if (old->annotations != binding_annotations(binding))
        reservation_review(engine, binding->admission.reservation);
}

static bool requests_something(Engine *engine, const Binding *binding)
{
    return binding_shape(engine, binding, 0, NULL)->summary_request.count > 0;
}

static void update_pods(Engine *engine, Binding *binding, const Object *old, bool has_new_template)
{
    const Object *object = binding->spec.workload;
    /* With a new template, a new time to get ready is meant for the new pods. */
    bool has_new_delay =
        !has_new_template && old->annotations->ready_after != object->annotations->ready_after;
    FOR_EACH_WORK (work, binding) {
        FOR_EACH_POD (pod, work) {
            if (pod->object == old)
                pod_take_change(engine, NULL, pod, object);
            else if (pod->state == POD_RUNNING && old->annotations != object->annotations)
                pod_arm(engine, pod);
            if (has_new_delay)
                pod_follow_ready_after(engine, pod);
        }
    }
}

void intake_update(Engine *engine, Binding *binding, const Object *object)
{
    const Object *old = binding->spec.workload;
    const WorkloadSpec *was = old->spec, *spec = object->spec;
    bool has_new_template = !workloads_have_same_templates(was, spec);
    bool has_new_counts = !workloads_have_same_counts(was, spec);
    bool changes_pods = has_new_template && object->kind != KIND_POD && !binding_has_ended(binding);
    bool had_requests = changes_pods && requests_something(engine, binding);
    /* A dump's pods do not tell which template they have. */
    bool begins_to_roll =
        was->strategy == UPDATE_ON_DELETE && spec->strategy == UPDATE_ROLLING && !object->uid;
    if (changes_pods || begins_to_roll)
        FOR_EACH_WORK (work, binding)
            work_keep_template(engine, work);
    if (object->kind != KIND_POD && !binding_has_ended(binding))
        overrides_expect_workload(engine, binding, object);
    binding->spec.workload = object;
    if (object->kind == KIND_POD)
        binding_owe_event(binding); /* a Pod object has no event of its own */
    binding_forget_shapes(binding);
    if (object->kind == KIND_POD || old->annotations != object->annotations)
        update_pods(engine, binding, old, changes_pods);
    workload_follow_spec(engine, binding, was);
    binding_enqueue(engine, binding, 0);
    if (binding_has_ended(binding)) {
        binding_match_overrides(engine, binding);
        dependents_file(engine, binding);
        if (has_new_template || has_new_counts)
            warn(engine, "change of an ended workload", object,
                 "the change has no effect, as %s has ended: delete it and apply it again",
                 binding->name);
        return;
    }
    if (has_new_template)
        follow_template(engine, binding, was->template);
    if (had_requests && !requests_something(engine, binding))
        warn(engine, "requests are gone", object,
             "its pods now request nothing; a merge patch replaces the whole list of containers");
    if (has_new_counts || was->completions != spec->completions)
        binding_follow_replicas(engine, binding);
    follow_suspension(engine, binding, old);
    follow_admission(engine, binding, old);
    binding_match_policy(engine, binding);
    binding_requeue(engine, binding);
    warn_of_scheduler(engine, object);
    warn_of_admission(engine, object);
}

static bool is_adopted(const Entry *entry)
{
    return entry->installed != entry->binding->spec.workload &&
           entry->installed != entry->binding->spec.resource_binding;
}

static void update_adopted(Engine *engine, Entry *entry)
{
    const Object *object = entry->stored.object;
    Pod *pod = object->kind == KIND_POD ? lookup_pod_of(entry) : NULL;
    if (pod)
        pod_take_change(engine, entry, pod, object);
    else if (object->spec != entry->installed->spec)
        warn(engine, "change of an adopted workload", object,
             "the change has no effect, as %s decides for it", entry->binding->name);
}

static void update_record(Engine *engine, Binding *binding, const Object *record)
{
    const ResourceBinding *was = binding_resource(binding), *spec = record->spec;
    const Object *old = binding->spec.resource_binding;
    binding->spec.resource_binding = record;
    binding_owe_event(binding);
    binding_requeue(engine, binding);
    if (binding_has_ended(binding))
        return;
    if (!was || was->suspended != spec->suspended)
        binding_set_suspended(engine, binding, spec->suspended);
    describe(engine, binding);
    if (!binding->spec.workload)
        follow_admission(engine, binding, old);
    if (failover_confirm_deletions(engine, binding, was) &&
        (binding_is_duplicated(binding) || binding_is_due(binding)))
        binding_make_due(engine, binding);
    if (spec->reschedule_at > (was ? was->reschedule_at : NO_TIME))
        binding_rebalance(engine, binding);
    else if (!binding->spec.workload && was && was->shape != spec->shape &&
             admission_applies(binding))
        binding_make_due(engine, binding);
}

static void take_record(Engine *engine, Entry *entry, GPtrArray *given)
{
    const Object *record = entry->stored.object;
    if (!entry->binding)
        entry->binding = lookup_binding(engine, lookup_own_binding_name(engine, record), NULL);
    if (entry->binding && (entry->binding->status.announced || binding_is_placed(entry->binding))) {
        update_record(engine, entry->binding, record);
        return;
    }
    if (!entry->binding)
        entry->binding = create_binding(engine, entry, record, NULL);
    entry->binding->spec.resource_binding = record;
    entry->binding->spec.policy = NULL; /* the record may name another, which has claimed it */
    entry->binding->spec.suspended |= binding_resource(entry->binding)->suspended;
    describe(engine, entry->binding);
    adoption_note(entry->binding, given);
}

bool intake(Engine *engine, Entry *entry, GPtrArray *given)
{
    if (entry->stored.object->kind == KIND_RESOURCE_BINDING)
        take_record(engine, entry, given);
    else if (!entry->binding)
        return take_new_workload(engine, entry, given);
    else if (entry->binding->spec.roster)
        return pod_group_take_change(engine, entry) || take_new_workload(engine, entry, given);
    else if (is_adopted(entry))
        update_adopted(engine, entry);
    else
        intake_update(engine, entry->binding, entry->stored.object);
    return true;
}

static void delete_adopted(Engine *engine, Entry *entry)
{
    const Object *object = entry->installed;
    Binding *binding = entry->binding;
    if (object->kind == KIND_POD) {
        Pod *pod = lookup_pod_of(entry);
        if (pod)
            pod_delete(engine, pod, "deleted", 0);
        return;
    }
    FOR_EACH_WORK (work, binding) {
        FOR_EACH_POD (pod, work) {
            if (pod->object && is_owned_by(pod->object, object) &&
                (!entry->cluster || entry->cluster == work->cluster->name))
                pod_terminate(engine, pod);
        }
    }
    g_ptr_array_remove(binding->spec.adopted, entry);
    binding_mark_changed(engine, binding);
    objects_remove(engine, entry);
}

/* As in Karmada, a binding outlives its ResourceBinding for as long as its workload does. */
static void drop_record(Engine *engine, Entry *entry)
{
    Binding *binding = entry->binding;
    binding->spec.resource_binding = NULL;
    binding_owe_event(binding);
    objects_remove(engine, entry);
    binding_requeue(engine, binding);
    if (!binding_has_ended(binding))
        binding_match_policy(engine, binding);
}

void intake_delete_binding(Engine *engine, Binding *binding)
{
    binding_delete(engine, binding);
    dependents_file(engine, binding);
    g_autoptr(GPtrArray) adopted = g_steal_pointer(&binding->spec.adopted);
    for (guint i = 0; adopted && i < adopted->len; i++)
        objects_remove(engine, adopted->pdata[i]);
    if (binding->spec.workload && binding->spec.resource_binding)
        objects_remove(engine, catalog_entry_of(&engine->catalog, binding->spec.resource_binding));
}

void intake_delete(Engine *engine, Entry *entry)
{
    Binding *binding = entry->binding;
    if (entry->installed == binding->spec.resource_binding && binding->spec.workload) {
        drop_record(engine, entry);
    } else if (binding->spec.roster) {
        pod_group_delete_pod(engine, entry);
    } else if (is_adopted(entry)) {
        delete_adopted(engine, entry);
    } else {
        intake_delete_binding(engine, binding);
        objects_remove(engine, entry);
    }
}
