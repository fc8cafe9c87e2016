#include "engine/budgets.h"

#include "engine/unsaved.h"

/* The pods that one budget covers in one member. Kept up to date once any has been asked for. */
typedef struct {
    int32_t healthy;
    GHashTable *shares; /* to how many of them each has */
} Census;

int32_t int_or_percent_of(IntOrPercent amount, int32_t total, bool round_up)
{
    if (!amount.is_percent)
        return amount.value;
    return (int32_t)MIN(((int64_t)amount.value * total + (round_up ? 99 : 0)) / 100, INT32_MAX);
}

static void census_free(void *census)
{
    g_hash_table_unref(((Census *)census)->shares);
    g_free(census);
}

static Census *census_of(Member *member, const Object *budget)
{
    Census *census = g_hash_table_lookup(member->censuses, budget);
    if (!census) {
        census = g_new(Census, 1);
        *census = (Census){.shares = g_hash_table_new(NULL, NULL)};
        g_hash_table_insert(member->censuses, (void *)budget, census);
    }
    return census;
}

static GPtrArray *budgets_covering(const Pod *pod)
{
    GPtrArray *budgets = g_ptr_array_new();
    selector_index_find(pod->share->cluster->budgets, pod->shape->ns, pod->shape->labels, budgets);
    return budgets;
}

void budgets_count_pod(Member *member, const Pod *pod, int change)
{
    if (!member->censuses || pod->state >= POD_SUCCEEDED)
        return;
    g_autoptr(GPtrArray) budgets = budgets_covering(pod);
    FOR_EACH_IN (const Object, budget, budgets) {
        Census *census = census_of(member, budget);
        census->healthy += pod->state == POD_RUNNING ? change : 0;
        int pods = GPOINTER_TO_INT(g_hash_table_lookup(census->shares, pod->share)) + change;
        if (pods > 0)
            g_hash_table_insert(census->shares, pod->share, GINT_TO_POINTER(pods));
        else
            g_hash_table_remove(census->shares, pod->share);
    }
}

void budgets_forget(Member *member)
{
    g_clear_pointer(&member->censuses, g_hash_table_unref);
}

static void take_censuses(Engine *engine, Member *member)
{
    budgets_forget(member);
    member->censuses = g_hash_table_new_full(NULL, NULL, NULL, census_free);
    engine->keeps_censuses = true;
    FOR_EACH_BINDING (binding, engine) {
        const Share *share = binding_share(binding, member->cluster);
        if (share)
            FOR_EACH_POD (pod, share)
                budgets_count_pod(member, pod, 1);
    }
}

/* By the owners of the pods. */
static int32_t pods_expected(const Census *census)
{
    int64_t expected = 0;
    GHashTableIter shares;
    g_hash_table_iter_init(&shares, census->shares);
    for (void *key; g_hash_table_iter_next(&shares, &key, NULL);) {
        const Share *share = key;
        expected += share->wanted ? share->wanted : share->active;
    }
    return (int32_t)MIN(expected, INT32_MAX);
}

int32_t budget_allows(Engine *engine, const Cluster *cluster, const Object *budget)
{
    Member *member = member_of(engine, cluster);
    if (!member->censuses || engine->options.reference)
        take_censuses(engine, member);
    const DisruptionBudget *spec = budget->spec;
    const Entry *entry = catalog_entry_of(&engine->catalog, budget);
    const Census *census = census_of(member, budget);
    int64_t allowed = census->healthy;
    int32_t expected = pods_expected(census);
    if (entry->baseline >= 0)
        allowed += spec->allowed - entry->baseline;
    else if (spec->max_unavailable.value >= 0)
        allowed -= greater(0, expected - int_or_percent_of(spec->max_unavailable, expected, true));
    else if (spec->min_available.value >= 0)
        allowed -= int_or_percent_of(spec->min_available, expected, true);
    else
        allowed = 0; /* it expects no pods, and Kubernetes then lets none go */
    return (int32_t)CLAMP(allowed, 0, INT32_MAX);
}

const Object *budget_against_eviction(Engine *engine, const Pod *pod)
{
    g_autoptr(GPtrArray) covering = budgets_covering(pod);
    ObjectList budgets = objects_in(covering);
    if (budgets.count > 1) {
        warn(engine, "two budgets for one pod", budgets.at[1],
             "it covers pod %s, as does " OBJECT_FORMAT
             ", and Kubernetes refuses to evict a pod that has two budgets",
             pod_name(pod).text, OBJECT_ARGS(budgets.at[0]));
        return budgets.at[1];
    }
    const Object *budget = budgets.count ? budgets.at[0] : NULL;
    return budget && budget_allows(engine, pod->share->cluster, budget) < 1 ? budget : NULL;
}

bool engine_may_evict(Engine *engine, const Pod *pod)
{
    return pod->state != POD_RUNNING || !budget_against_eviction(engine, pod);
}

static void count_in_baselines(Engine *engine, const Pod *pod)
{
    g_autoptr(GPtrArray) budgets = budgets_covering(pod);
    FOR_EACH_IN (const Object, budget, budgets) {
        Entry *entry = catalog_entry_of(&engine->catalog, budget);
        entry->baseline += entry->baseline >= 0;
    }
}

void budgets_take_baselines(Engine *engine)
{
    bool any = false;
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_DISRUPTION_BUDGET) {
        bool is_of_one_member = entry->cluster || engine->clusters->len <= 1;
        if (!is_of_one_member ||
            ((const DisruptionBudget *)entry->stored.object->spec)->allowed < 0)
            continue;
        entry->baseline = 0;
        unsaved_entry(engine, entry);
        any = true;
    }
    if (any)
        FOR_EACH_BINDING (binding, engine)
            FOR_EACH_SHARE (share, binding)
                FOR_EACH_POD (pod, share)
                    if (pod->state == POD_RUNNING)
                        count_in_baselines(engine, pod);
}
