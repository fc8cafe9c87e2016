#include "admission/parts.h"

#include "admission/part_release.h"
#include "admission/quota_job.h"
#include "admission/reservations.h"
#include "state/binding_groups.h"
#include "state/bindings.h"
#include "templates/shapes.h"

bool parts_suit(Engine *engine, const Binding *binding)
{
    return binding_grouping(binding)->group.count > 0 && admission_queue_of(binding) &&
           !binding_is_duplicated(binding) && !binding_size_varies(engine, binding);
}

void parts_ensure(Binding *binding)
{
    if (binding->admission.parts)
        return;
    binding->admission.parts = g_new0(Parts, 1);
    binding->admission.parts->jobs = g_ptr_array_new_with_free_func(g_free);
}

void parts_end(Engine *engine, Binding *binding)
{
    FOR_EACH_PART (part, binding)
        parts_drop(engine, binding, part);
    g_ptr_array_unref(binding->admission.parts->jobs);
    g_clear_pointer(&binding->admission.parts, g_free);
}

bool parts_begin(Engine *engine, Binding *binding)
{
    Admission *admission = &binding->admission;
    bool is_empty = admission->grant == GRANT_NONE || binding->first_set.admission.count == 0;
    if (!admission->parts && is_empty && binding->counts.bound == 0 &&
        binding_grouping(binding)->groups > 0 && parts_suit(engine, binding)) {
        quota_job_drop(engine, &admission->quota_held); /* that of no groups */
        parts_ensure(binding);
    }
    return admission->parts;
}

void parts_put(Binding *binding, QuotaJob *job)
{
    Parts *parts = binding->admission.parts;
    if (job->part >= (int32_t)parts->jobs->len)
        g_ptr_array_set_size(parts->jobs, job->part + 1);
    parts->jobs->pdata[job->part] = job;
    parts->admitted += !job->evicted;
    parts->evicted += job->evicted;
    while (binding_part(binding, parts->first_free))
        parts->first_free++;
}

void parts_drop(Engine *engine, Binding *binding, QuotaJob *job)
{
    Parts *parts = binding->admission.parts;
    parts->admitted -= !job->evicted;
    parts->evicted -= job->evicted;
    parts->first_free = MIN(parts->first_free, job->part);
    parts->jobs->pdata[job->part] = NULL;
    while (parts->jobs->len > 0 && !parts->jobs->pdata[parts->jobs->len - 1])
        g_ptr_array_set_size(parts->jobs, (gint)parts->jobs->len - 1);
    quota_job_drop(engine, &job);
    binding_mark_changed(engine, binding);
}

int32_t parts_to_ask_for(const Binding *binding)
{
    const Parts *parts = binding->admission.parts;
    int32_t groups = binding_grouping(binding)->groups, held = parts->admitted + parts->evicted;
    for (guint beyond = (guint)groups; beyond < parts->jobs->len; beyond++)
        held -= parts->jobs->pdata[beyond] != NULL;
    return groups - held;
}

/* What was admitted moves first, so that a lack of quota cannot hold up a failover. */
bool parts_are_lacking(const Binding *binding)
{
    int32_t admitted = binding->admission.parts->admitted;
    return admitted < binding_grouping(binding)->groups &&
           (admitted == 0 || binding->schedule.moving_replicas == 0);
}

bool parts_differ_in_flavors(const Binding *binding)
{
    FOR_EACH_PART (part, binding)
        if (!part->evicted && part->flavors.at != binding->admission.flavors.at)
            return true;
    return false;
}

static void request_of_groups(Engine *engine, const Binding *binding, int32_t groups,
                              Amounts *requests)
{
    FOR_EACH_SET (set, binding)
        requests[set] = amounts_times(engine->pool, binding_request(engine, binding, set, NULL),
                                      binding_pods_of_groups(binding, set, groups));
}

QuotaJob *parts_job_new(Engine *engine, Binding *binding)
{
    Amounts requests[MOST_POD_SETS];
    request_of_groups(engine, binding, 1, requests);
    binding->admission.parts->asked = 1;
    QuotaJob *job = quota_job_new(engine, binding, requests, (SetFlavors){0});
    job->part = binding->admission.parts->first_free;
    return job;
}

bool parts_request_is_stale(Engine *engine, const Binding *binding)
{
    int32_t asked = binding->admission.parts->asked;
    if (!parts_suit(engine, binding) || asked > parts_to_ask_for(binding))
        return true;
    Amounts requests[MOST_POD_SETS];
    request_of_groups(engine, binding, asked, requests);
    return !quota_job_is_for(binding->admission.quota_asked, requests);
}

void parts_reserve(Engine *engine, Binding *binding, int32_t groups)
{
    QuotaJob *job = binding->admission.quota_asked;
    Amounts requests[MOST_POD_SETS];
    request_of_groups(engine, binding, groups, requests);
    quota_job_recharge(engine, job, requests, job->flavors);
    binding->admission.parts->asked = groups;
}

int32_t parts_most_with_quota(Engine *engine, Binding *binding, bool may_evict)
{
    int32_t enough = 1, most = parts_to_ask_for(binding);
    while (enough < most) {
        int32_t tried = most - (most - enough) / 2;
        parts_reserve(engine, binding, tried);
        QuotaOffer offer;
        if (quota_replan(engine->admission.quota, binding->admission.quota_asked, &offer) &&
            (may_evict || offer.victim_count == 0))
            enough = tried;
        else
            most = tried - 1;
    }
    return enough;
}

void parts_count_grant(Engine *engine, Binding *binding)
{
    FOR_EACH_SET (set, binding)
        binding->sets[set].admission =
            (SetAdmission){binding_pods_of_groups(binding, set, binding->admission.parts->admitted),
                           binding_request(engine, binding, set, NULL)};
}

void parts_admit(Engine *engine, Binding *binding)
{
    Parts *parts = binding->admission.parts;
    int32_t groups = parts->asked;
    if (groups > 1)
        parts_reserve(engine, binding, 1);
    QuotaJob *first = g_steal_pointer(&binding->admission.quota_asked);
    first->part = parts->first_free; /* an earlier group may have lost its quota meanwhile */
    parts_put(binding, first);
    while (--groups > 0) {
        QuotaJob *job = parts_job_new(engine, binding);
        quota_reserve(engine->admission.quota, job, first->cluster_queue, first->flavors,
                      ++engine->admission.reservations_made);
        parts_put(binding, job);
    }
    parts_count_grant(engine, binding);
}

/* Kueue has let some of its pods go. */
static bool has_started(const QuotaJob *part)
{
    g_autoptr(GPtrArray) pods = g_ptr_array_new();
    part_gather_pods(part, POD_PENDING, pods);
    part_gather_pods(part, POD_RUNNING, pods);
    return pods->len > 0;
}

const char *parts_take_as_given(Engine *engine, Binding *binding, Arena *arena)
{
    int32_t groups = binding_grouping(binding)->groups;
    parts_ensure(binding);
    const char *lack = NULL;
    for (int32_t group = 0; group < groups && !lack; group++) {
        if (!has_started(&(QuotaJob){.owner = binding, .part = group}))
            continue;
        QuotaJob *job = parts_job_new(engine, binding);
        job->part = group;
        lack = quota_job_take_as_given(engine, &job, arena);
        if (job) {
            parts_put(binding, job);
            binding->admission.flavors = job->flavors;
        }
    }
    if (!lack) {
        parts_count_grant(engine, binding);
        return NULL;
    }
    parts_end(engine, binding);
    binding->admission.flavors = (SetFlavors){0};
    return lack;
}

void parts_follow_priority(Engine *engine, Binding *binding)
{
    FOR_EACH_PART (part, binding) {
        if (part->evicted)
            continue;
        if (part->claimed_by)
            reservation_break(engine, binding_of_job(part->claimed_by)->admission.reservation);
        quota_job_recharge(engine, part, NULL, part->flavors);
    }
}
