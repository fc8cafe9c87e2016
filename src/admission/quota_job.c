#include "admission/quota_job.h"

#include "propagation/demand.h"
#include "state/bindings.h"
#include "templates/shapes.h"

/* A job with required flavors asks for growth, and has had flavors for those resources. */
static Syms zero_requests_of(Engine *engine, const Binding *binding, unsigned set, Amounts request,
                             SetFlavors required)
{
    if (required.count > 0)
        return (Syms){0};
    return binding_resources_without_amount(engine, binding, set, request);
}

QuotaJob *quota_job_new(Engine *engine, Binding *binding, const Amounts *requests,
                        SetFlavors required)
{
    Demand demand = binding_demand(engine, binding, required);
    QuotaSet sets[MOST_POD_SETS];
    FOR_EACH_SET (set, binding)
        sets[set] = (QuotaSet){
            binding_pod_set(binding, set).name,
            binding_shape_under(engine, binding, set, NULL, flavors_of_set(required, set))->rules,
            requests[set], zero_requests_of(engine, binding, set, requests[set], required)};
    QuotaJob *job = g_new(QuotaJob, 1);
    *job = (QuotaJob){.owner = binding,
                      .name = binding->name,
                      .ns = binding_namespace(binding),
                      .local_queue = admission_queue_of(binding),
                      .sets = LIST_SHARE(engine->pool, sets, binding->set_count),
                      .required = required,
                      .priority = binding_priority(binding),
                      .created = binding->spec.arrived_at,
                      .order = binding->spec.turn.order,
                      .equivalence_key = demand.alone ? NULL : POOL_SHARE(engine->pool, &demand)};
    if (binding_waits_for(engine, binding) == WAITS_FOR_PODS)
        engine->hints.quota_heeds_arrivals = true;
    return job;
}

void quota_job_drop(Engine *engine, QuotaJob **job)
{
    if (*job)
        quota_remove(engine->admission.quota, *job);
    g_clear_pointer(job, g_free);
}

bool quota_job_is_for(const QuotaJob *job, const Amounts *requests)
{
    FOR_EACH (set, job->sets)
        if (set->request.at != requests++->at)
            return false;
    return true;
}

void quota_job_resize(Pool *pool, QuotaJob *job, const Amounts *requests)
{
    QuotaSet sets[MOST_POD_SETS];
    for (size_t set = 0; set < job->sets.count; set++) {
        sets[set] = job->sets.at[set];
        sets[set].request = requests[set];
    }
    job->sets = (QuotaSets)LIST_SHARE(pool, sets, job->sets.count);
}

void quota_job_recharge(Engine *engine, QuotaJob *job, const Amounts *requests, SetFlavors flavors)
{
    Quota *quota = engine->admission.quota;
    QuotaJob before = *job;
    quota_remove(quota, job);
    if (requests)
        quota_job_resize(engine->pool, job, requests);
    job->priority = binding_priority(binding_of_job(job));
    quota_reserve(quota, job, before.cluster_queue, flavors, before.reserved_order);
    if (before.claimed_by)
        quota_claim(quota, job, before.claimed_by);
    binding_mark_changed(engine, binding_of_job(job));
}

const char *quota_job_take_as_given(Engine *engine, QuotaJob **job, Arena *arena)
{
    Quota *quota = engine->admission.quota;
    quota_enqueue(quota, *job);
    QuotaOffer offer;
    const char *lack = quota_explain(quota, *job, &offer, arena);
    if (lack || offer.victim_count > 0) {
        quota_job_drop(engine, job);
        return lack ? lack : "none is free";
    }
    quota_reserve(quota, *job, offer.cluster_queue, offer.flavors,
                  ++engine->admission.reservations_made);
    return NULL;
}

SetFlavors flavors_held(const Binding *binding)
{
    const QuotaJob *held = admission_holder(binding);
    return held && binding->admission.grant == GRANT_ADMITTED ? held->flavors : (SetFlavors){0};
}

static Labels flavors_with_held(Pool *pool, Labels offered, Labels held, Amounts asked)
{
    /* More pods need no flavor once the queue has stopped counting them. */
    bool counts_pods = labels_get(offered, SYM_PODS) || !amounts_get(asked, SYM_PODS);
    FOR_EACH (flavor, held)
        if (flavor->key != SYM_PODS || counts_pods)
            offered = labels_with(pool, offered, flavor->key, flavor->value);
    return offered;
}

SetFlavors flavors_with_offer(Pool *pool, const Binding *binding, const QuotaOffer *offer)
{
    SetFlavors held = binding->admission.parts ? (SetFlavors){0} : flavors_held(binding);
    if (held.count == 0)
        return offer->flavors;
    Labels by_set[MOST_POD_SETS];
    FOR_EACH_SET (set, binding)
        by_set[set] =
            flavors_with_held(pool, flavors_of_set(offer->flavors, set), flavors_of_set(held, set),
                              binding->admission.quota_asked->sets.at[set].request);
    return flavors_share(pool, by_set, binding->set_count);
}
