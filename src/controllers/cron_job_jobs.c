#include "controllers/cron_job_jobs.h"

#include "model/cron_job.h"
#include "util/random.h"

#include <string.h>

typedef struct {
    Sym cluster, ns, name;
} OwnerKey;

typedef struct {
    OwnerKey owner;
    GTree *by_standing[STANDING_COUNT]; /* Entry */
} OwnedJobs;

static guint hash_owner(const void *key)
{
    const OwnerKey *owner = key;
    return (guint)hash_mix(hash_mix((uintptr_t)owner->cluster, (uintptr_t)owner->ns),
                           (uintptr_t)owner->name);
}

static gboolean owners_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(OwnerKey)) == 0;
}

static void owned_jobs_free(void *data)
{
    OwnedJobs *jobs = data;
    for (JobStanding standing = 0; standing < STANDING_COUNT; standing++)
        g_tree_unref(jobs->by_standing[standing]);
    g_free(jobs);
}

GHashTable *cron_job_jobs_new(void)
{
    return g_hash_table_new_full(hash_owner, owners_equal, owned_jobs_free, NULL);
}

/* In Kubernetes' eyes a Job ends only once its pods have gone, and one that a check has rejected is
 * merely suspended. */
JobStanding job_standing(const Entry *job)
{
    const Binding *binding = job->binding;
    if (binding_has_ended(binding) && binding->counts.terminating == 0 &&
        binding->life.outcome != BINDING_REJECTED)
        return binding->life.outcome == BINDING_FINISHED ? STANDING_SUCCEEDED : STANDING_FAILED;
    return job_scheduled_date(job->stored.object) == NO_TIME ? STANDING_MANUAL : STANDING_ACTIVE;
}

Entry *job_cron_job(const Engine *engine, const Object *job, Sym cluster)
{
    Target owner = owner_target(job, KIND_CRON_JOB, cluster);
    return catalog_find(&engine->catalog, &owner);
}

static int by_age(const void *left, const void *right)
{
    const Binding *a = ((const Entry *)left)->binding, *b = ((const Entry *)right)->binding;
    if (a->spec.arrived_at != b->spec.arrived_at)
        return a->spec.arrived_at < b->spec.arrived_at ? -1 : 1;
    return strcmp(a->name, b->name);
}

static OwnerKey owner_of(const Object *job, Sym cluster)
{
    return (OwnerKey){cluster, job->ns, job->owner->name};
}

/* Whether any others are left. */
static bool take_out(OwnedJobs *jobs, const Entry *job)
{
    bool has_others = false;
    for (JobStanding standing = 0; standing < STANDING_COUNT; standing++) {
        g_tree_remove(jobs->by_standing[standing], job);
        has_others |= g_tree_nnodes(jobs->by_standing[standing]) > 0;
    }
    return has_others;
}

bool cron_job_jobs_file(Engine *engine, Entry *job)
{
    OwnerKey owner = owner_of(job->stored.object, job->cluster);
    OwnedJobs *jobs = g_hash_table_lookup(engine->controllers.jobs, &owner);
    if (!jobs) {
        jobs = g_new(OwnedJobs, 1);
        jobs->owner = owner;
        for (JobStanding standing = 0; standing < STANDING_COUNT; standing++)
            jobs->by_standing[standing] = g_tree_new(by_age);
        g_hash_table_add(engine->controllers.jobs, jobs);
    }
    GTree *place = jobs->by_standing[job_standing(job)];
    if (g_tree_lookup_node(place, job))
        return false;
    take_out(jobs, job);
    g_tree_insert(place, job, NULL);
    return true;
}

void cron_job_jobs_remove(Engine *engine, Entry *job, const Object *as_filed)
{
    OwnerKey owner = owner_of(as_filed, job->cluster);
    OwnedJobs *jobs = g_hash_table_lookup(engine->controllers.jobs, &owner);
    if (jobs && !take_out(jobs, job))
        g_hash_table_remove(engine->controllers.jobs, &owner);
}

static GTree *jobs_of(const Engine *engine, const Entry *cron_job, JobStanding standing)
{
    const Object *object = cron_job->stored.object;
    OwnerKey owner = {cron_job->cluster, object->ns, object->name};
    const OwnedJobs *jobs = g_hash_table_lookup(engine->controllers.jobs, &owner);
    return jobs ? jobs->by_standing[standing] : NULL;
}

int32_t cron_job_jobs_count(const Engine *engine, const Entry *cron_job, JobStanding standing)
{
    GTree *jobs = jobs_of(engine, cron_job, standing);
    return jobs ? g_tree_nnodes(jobs) : 0;
}

GPtrArray *cron_job_jobs_beyond(const Engine *engine, const Entry *cron_job, JobStanding standing,
                                int32_t kept)
{
    GTree *jobs = jobs_of(engine, cron_job, standing);
    GPtrArray *oldest = g_ptr_array_new();
    for (GTreeNode *node = jobs ? g_tree_node_first(jobs) : NULL;
         node && (int32_t)oldest->len < g_tree_nnodes(jobs) - kept; node = g_tree_node_next(node))
        g_ptr_array_add(oldest, g_tree_node_key(node));
    return oldest;
}
