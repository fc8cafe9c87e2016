#include "engine/budgets.h"

#include "engine/unsaved.h"

typedef struct {
    int32_t healthy;
    int32_t expected; /* by their owners */
} Census;

int32_t int_or_percent_of(IntOrPercent amount, int32_t total, bool round_up)
{
    if (!amount.is_percent)
        return amount.value;
    return (int32_t)MIN(((int64_t)amount.value * total + (round_up ? 99 : 0)) / 100, INT32_MAX);
}

static bool covers(const Object *budget, const Shape *shape)
{
    const DisruptionBudget *spec = budget->spec;
    return shape->ns == budget->ns && selector_matches(spec->selector, shape->labels);
}

static void count_share(Census *census, const Share *share, const Object *budget)
{
    int32_t matching = 0;
    FOR_EACH_POD (pod, share) {
        if (pod->state >= POD_SUCCEEDED || !covers(budget, pod->shape))
            continue;
        matching++;
        census->healthy += pod->state == POD_RUNNING;
    }
    if (matching > 0)
        census->expected += share->wanted ? share->wanted : share->active;
}

/* With a NULL cluster, over all members. */
static Census take_census(const Engine *engine, Sym cluster, const Object *budget)
{
    Census census = {0};
    FOR_EACH_BINDING (binding, engine)
        if (binding_namespace(binding) == budget->ns)
            FOR_EACH_SHARE (share, binding)
                if (!cluster || share->cluster->name == cluster)
                    count_share(&census, share, budget);
    return census;
}

static int32_t work_out(const Engine *engine, const Cluster *cluster, const Object *budget)
{
    const DisruptionBudget *spec = budget->spec;
    const Entry *entry = catalog_entry_of(&engine->catalog, budget);
    Census census = take_census(engine, cluster->name, budget);
    int64_t allowed = census.healthy;
    if (entry->baseline >= 0)
        allowed += spec->allowed - entry->baseline;
    else if (spec->max_unavailable.value >= 0)
        allowed -= greater(0, census.expected -
                                  int_or_percent_of(spec->max_unavailable, census.expected, true));
    else if (spec->min_available.value >= 0)
        allowed -= int_or_percent_of(spec->min_available, census.expected, true);
    return (int32_t)CLAMP(allowed, 0, INT32_MAX);
}

int32_t budget_allows(Engine *engine, const Cluster *cluster, const Object *budget)
{
    Member *member = member_of(engine, cluster);
    if (member->allowances_seq != engine->seq || engine->options.reference)
        g_hash_table_remove_all(member->allowances);
    member->allowances_seq = engine->seq;
    void *known;
    if (!g_hash_table_lookup_extended(member->allowances, budget, NULL, &known)) {
        known = GINT_TO_POINTER(work_out(engine, cluster, budget));
        g_hash_table_insert(member->allowances, (void *)budget, known);
    }
    return GPOINTER_TO_INT(known);
}

const Object *budget_against_eviction(Engine *engine, const Pod *pod)
{
    const Cluster *cluster = pod->share->cluster;
    FOR_EACH_IN (const Object, budget, member_of(engine, cluster)->budgets)
        if (covers(budget, pod->shape) && budget_allows(engine, cluster, budget) < 1)
            return budget;
    return NULL;
}

bool engine_may_evict(Engine *engine, const Pod *pod)
{
    return pod->state != POD_RUNNING || !budget_against_eviction(engine, pod);
}

void budget_take_baseline(Engine *engine, Entry *entry)
{
    const Object *budget = entry->stored.object;
    bool is_of_one_member = entry->cluster || engine->clusters->len <= 1;
    bool is_given = ((const DisruptionBudget *)budget->spec)->allowed >= 0;
    entry->baseline = engine->loading && is_given && is_of_one_member
                          ? take_census(engine, entry->cluster, budget).healthy
                          : -1;
    unsaved_entry(engine, entry);
}
