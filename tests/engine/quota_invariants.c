/* No binding is exempt. The pods that are left out are those that docs/admission.md lists. */
#include "engine/quota_invariants.h"

#include "state/binding_groups.h"
#include "state/state.h"

bool is_lingering(const Work *work)
{
    const GArray *tasks = work->binding->schedule.eviction_tasks;
    for (guint i = 0; tasks && !work->target.assigned && i < tasks->len; i++)
        if (g_array_index(tasks, GracefulEvictionTask, i).cluster == work->cluster)
            return g_array_index(tasks, GracefulEvictionTask, i).lingers;
    return false;
}

static bool was_loaded(const Pod *pod)
{
    return pod->object && pod->object->uid;
}

/* How many pods a set may have beyond its count: a surge, or what a dump showed. */
static int32_t allowed_beyond(const Work *work, unsigned set)
{
    int32_t loaded = 0;
    FOR_EACH_POD (pod, work)
        loaded += pod->set == set && pod_is_active(pod) && was_loaded(pod);
    int32_t allowed = MIN(loaded, work->sets[set].status.spare);
    if (binding_object(work->binding)->kind == KIND_DEPLOYMENT && work->status.replica_sets)
        allowed += MAX(0, int_or_percent_of(binding_workload(work->binding)->max_surge,
                                            work->sets[set].spec.count, true));
    return allowed;
}

static int by_falling_size(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a < b) - (a > b);
}

/* What the set's charged pods ask for, whether they run or wait. Those left out are the smallest.
 */
static int64_t used_by_set(const Work *work, unsigned set, Sym resource, int64_t *largest)
{
    int64_t granted = amounts_get(work->binding->sets[set].admission.largest_request, resource);
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(int64_t));
    FOR_EACH_POD (pod, work) {
        int64_t size = amounts_get(pod->shape->request, resource);
        size = was_loaded(pod) ? MIN(size, granted) : size;
        if (pod->set == set && pod_is_active(pod))
            g_array_append_val(sizes, size);
    }
    g_array_sort(sizes, by_falling_size);
    int64_t beyond = (int64_t)sizes->len - work->sets[set].spec.count, used = 0;
    int64_t charged = sizes->len - CLAMP(beyond, 0, allowed_beyond(work, set));
    for (int64_t i = 0; i < charged; i++)
        used += g_array_index(sizes, int64_t, i);
    *largest = charged > 0 ? g_array_index(sizes, int64_t, 0) : 0;
    return used;
}

/* By the binding or, for a LeaderWorkerSet, by those of its groups that are not evicted. */
static int64_t held_for_set(const Binding *binding, unsigned set, Sym resource)
{
    if (!binding->admission.parts)
        return amounts_get(binding->admission.quota_held->sets.at[set].request, resource);
    int64_t held = 0;
    FOR_EACH_PART (part, binding)
        held += part->evicted ? 0 : amounts_get(part->sets.at[set].request, resource);
    return held;
}

static void check_resource(Watch *watch, const Binding *binding, unsigned set, Sym resource)
{
    bool has_quota = admission_holder(binding);
    int64_t granted = amounts_get(binding->sets[set].admission.largest_request, resource), used = 0;
    FOR_EACH_WORK (work, binding) {
        int64_t largest = 0;
        used += is_lingering(work) ? 0 : used_by_set(work, set, resource, &largest);
        watch_require(watch, has_quota || largest <= granted,
                      "no pod is larger than was admitted: %s of %s", resource, binding->name);
    }
    watch_require(watch, !has_quota || used <= held_for_set(binding, set, resource),
                  "no pod set runs beyond its quota: %s of %s", resource, binding->name);
}

void watch_loaded(Watch *watch, const Engine *engine)
{
    FOR_EACH_BINDING (binding, engine)
        if (binding->admission.grant == GRANT_ADMITTED)
            g_hash_table_add(watch->loaded, g_strdup(binding->name));
}

void check_admission(Watch *watch, const Binding *binding, int32_t running)
{
    const Object *object = binding_object(binding);
    bool is_queued = labels_get(object->labels, SYM_QUEUE_NAME),
         has_checks = object->annotations->checks.count > 0;
    bool is_admitted = binding->admission.grant == GRANT_ADMITTED;
    if (!is_admitted)
        g_hash_table_remove(watch->loaded, binding->name);
    if (!(is_queued || has_checks) || object->kind == KIND_DAEMON_SET)
        return;

    /* What a dump shows is taken as given, with a warning if no quota is left for it. */
    if (running > 0 && !g_hash_table_contains(watch->loaded, binding->name)) {
        watch_require(watch, is_admitted && (!is_queued || admission_holder(binding)),
                      "nothing runs without its quota: %s", binding->name);
        watch_require(watch, !has_checks || g_hash_table_contains(watch->passed, binding->name),
                      "nothing runs before its checks have passed: %s", binding->name);
    }
    if (!is_admitted)
        return;
    FOR_EACH_SET (set, binding) {
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        FOR_EACH_WORK (work, binding)
            FOR_EACH_POD (pod, work)
                FOR_EACH (amount, pod->shape->request)
                    if (pod->set == set && g_hash_table_add(seen, (void *)amount->resource))
                        check_resource(watch, binding, set, amount->resource);
    }
}

/* As in Kueue, nobody is evicted when a quota is lowered below its use. */
void check_overdrafts(Watch *watch, Engine *engine)
{
    GHashTable *overdrafts = quota_overdrafts(engine->admission.quota);
    GHashTableIter each;
    g_hash_table_iter_init(&each, overdrafts);
    for (void *what, *excess; g_hash_table_iter_next(&each, &what, &excess);)
        watch_require(watch,
                      watch->quota_has_changed ||
                          GPOINTER_TO_SIZE(excess) <=
                              GPOINTER_TO_SIZE(g_hash_table_lookup(watch->overdrafts, what)),
                      "no admission overdraws a quota: %s", (const char *)what);
    g_hash_table_unref(watch->overdrafts);
    watch->overdrafts = overdrafts;
    watch->quota_has_changed = false;
}
