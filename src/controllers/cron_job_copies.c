#include "controllers/cron_job_copies.h"

#include "document/doc.h"
#include "intake/policies.h"
#include "intake/redecode.h"
#include "manifest/kubernetes/source.h"
#include "propagation/failover.h"
#include "templates/overrides.h"

#include <string.h>

#define MANAGED_LABEL "karmada.io/managed" /* a member's dump has it too */

static bool is_copy(const Engine *engine, const Entry *entry)
{
    Sym managed = pool_find_sym(engine->pool, MANAGED_LABEL);
    return entry->cluster && labels_get(entry->stored.object->labels, managed);
}

static Entry *namesake_in(const Engine *engine, const Entry *entry, Sym cluster)
{
    Target target = object_target(entry->stored.object, cluster);
    return catalog_find(&engine->catalog, &target);
}

static int by_member(const void *left, const void *right)
{
    return strcmp((*(Entry *const *)left)->cluster, (*(Entry *const *)right)->cluster);
}

GPtrArray *cron_job_copies(const Engine *engine, const Entry *original)
{
    GPtrArray *copies = g_ptr_array_new();
    Target target = object_target(original->stored.object, NULL);
    for (Entry *entry = original->cluster ? NULL : catalog_namesakes(&engine->catalog, &target);
         entry; entry = entry->namesake)
        if (is_copy(engine, entry))
            g_ptr_array_add(copies, entry);
    g_ptr_array_sort(copies, by_member);
    return copies;
}

Entry *cron_job_original(const Engine *engine, const Entry *copy)
{
    return is_copy(engine, copy) ? namesake_in(engine, copy, NULL) : NULL;
}

/* It stays with the policy that claimed it, for as long as that selects it. */
static const Object *claim(const Engine *engine, const Object *cron_job, CronJobStatus *status)
{
    ObjectList policies = policies_that_may_claim(engine, cron_job);
    g_autoptr(GPtrArray) namesakes = g_ptr_array_new();
    FOR_EACH (policy, policies)
        if ((*policy)->name == status->policy)
            g_ptr_array_add(namesakes, (void *)*policy);
    const Object *kept = policy_choose(objects_in(namesakes), cron_job);
    const Object *policy = kept ? kept : policy_choose(policies, cron_job);
    status->policy = policy ? policy->name : NULL;
    return policy;
}

static int32_t any_room(G_GNUC_UNUSED Cluster *cluster, G_GNUC_UNUSED int32_t enough,
                        G_GNUC_UNUSED void *context)
{
    return INT32_MAX;
}

/* A CronJob has no replicas, so nothing is divided, and room plays no part. */
static ScheduleResult choose_members(Engine *engine, const Entry *original,
                                     const Placement *placement, CronJobStatus *status)
{
    g_autoptr(GArray) previous = g_array_new(FALSE, FALSE, sizeof(Assignment));
    g_autoptr(GPtrArray) evicting = g_ptr_array_new();
    FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters) {
        Time until = failover_toleration_ends(engine, placement, cluster);
        const Entry *copy = namesake_in(engine, original, cluster->name);
        bool has_it = engine->fleet.clusters->len == 1 || (copy && is_copy(engine, copy));
        if (until <= engine->now) {
            g_ptr_array_add(evicting, cluster);
        } else if (has_it) {
            g_array_append_vals(previous, &(Assignment){.cluster = cluster}, 1);
            status->sync_at = MIN(status->sync_at, until);
        }
    }
    const Object *object = original->stored.object;
    ClusterRequest request = {.placement = placement,
                              .api = {object->api_version, object->kind_name},
                              .uid = object->uid,
                              .affinity_name = status->affinity_name,
                              .previous = assignments_in(previous),
                              .evicting = clusters_in(evicting),
                              .estimate = any_room};
    ScheduleResult result = cluster_scheduler_pass(engine->propagation.scheduler, &request);
    status->affinity_name = result.affinity_name;
    return result;
}

/* NULL if they cannot be applied. */
static const Object *with_overrides(Engine *engine, const Object *cron_job, const Cluster *cluster)
{
    ObjectList overrides = policies_for(engine, &engine->intake.overrides, cron_job);
    Overridden copy = overrides_apply(engine->decoder, overrides, cron_job, cluster);
    return copy.failure ? NULL : copy.object;
}

static bool have_same_spec(const Object *a, const Object *b)
{
    CronJobSpec spec = *(const CronJobSpec *)a->spec;
    spec.loaded = ((const CronJobSpec *)b->spec)->loaded;
    return memcmp(&spec, b->spec, sizeof spec) == 0;
}

/* A member's own CronJob of that name is left alone, as under conflictResolution: Abort. */
static void dispatch_to(Engine *engine, const Entry *original, const Cluster *cluster,
                        Commands *commands)
{
    const Entry *present = namesake_in(engine, original, cluster->name);
    const Object *wanted = with_overrides(engine, original->stored.object, cluster);
    if (!wanted)
        return;
    if (present && (!is_copy(engine, present) || have_same_spec(wanted, present->stored.object)))
        return;
    Doc source = {commands->arena, object_source(commands->arena, wanted)};
    drop_at(source.map, "status");
    drop_at(source.map, "metadata.uid");
    drop_at(source.map, "metadata.creationTimestamp");
    value_set(doc_in(source, "metadata.labels").map, MANAGED_LABEL,
              value_new_string(source.arena, "true"));
    const Object *copy = redecode_edited(engine, wanted, source.map, cluster->name);
    if (copy)
        commands_apply(commands, copy);
    else
        warn(engine, "CronJob that members refuse", wanted,
             "it is not sent to %s, as it would not be valid as a new object", cluster->name);
}

static bool is_paused_in(const PropagationPolicy *policy, const Cluster *cluster)
{
    return policy->pause.all || syms_contain(policy->pause.clusters, cluster->name);
}

static bool is_among(Assignments chosen, Sym member)
{
    FOR_EACH (each, chosen)
        if (each->cluster->name == member)
            return true;
    return false;
}

const Object *cron_job_propagate(Engine *engine, const Entry *entry, CronJobStatus *status,
                                 Commands *commands)
{
    const Object *object = entry->stored.object;
    if (entry->cluster)
        return object;
    g_autoptr(GPtrArray) copies = cron_job_copies(engine, entry);
    const Object *claimant = claim(engine, object, status);
    if (!claimant)
        return copies->len > 0 ? NULL : object;
    /* A sole member's objects are the control plane's, so it is its own copy. */
    bool is_own_copy = engine->fleet.clusters->len == 1 && copies->len == 0;
    const Object *kept = is_own_copy && (status->was_sent || object->uid) ? object : NULL;
    Sym awaited = policy_absent_override(engine, claimant);
    if (awaited) {
        warn(engine, "CronJob without its override", object,
             "%s %s waits for the override policy %s", claimant->kind_name, claimant->name,
             awaited);
        return kept;
    }
    const PropagationPolicy *policy = claimant->spec;
    ScheduleResult result = choose_members(engine, entry, policy->placement, status);
    if (result.outcome != PASS_PLACED)
        warn(engine, "CronJob without a member", object, "%s %s finds no member for it",
             claimant->kind_name, claimant->name);
    if (result.outcome != PASS_PLACED && result.outcome != PASS_NO_CLUSTER_FITS)
        return NULL;
    FOR_EACH_IN (Entry, copy, copies)
        if (!is_among(result.assignments, copy->cluster))
            commands_delete(commands, copy);
    FOR_EACH (each, result.assignments) {
        bool is_paused = is_paused_in(policy, each->cluster);
        if (is_own_copy) {
            const Object *sent = is_paused ? NULL : with_overrides(engine, object, each->cluster);
            status->was_sent |= sent != NULL;
            return sent ? sent : kept;
        }
        if (!is_paused)
            dispatch_to(engine, entry, each->cluster, commands);
    }
    return NULL;
}
