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

static Census take_census(const Engine *engine, Sym cluster, const Object *budget)
{
    Census census = {0};
    FOR_EACH_BINDING (binding, engine)
        if (binding_namespace(binding) == budget->ns)
            FOR_EACH_SHARE (share, binding)
                if (share->cluster->name == cluster)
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
    else
        allowed = 0; /* it expects no pods, and Kubernetes then lets none go */
    return (int32_t)CLAMP(allowed, 0, INT32_MAX);
}

int32_t budget_allows(Engine *engine, const Cluster *cluster, const Object *budget)
{
    Member *member = member_of(engine, cluster);
    uint64_t version = engine->seq + engine->tendings;
    if (member->allowances_version != version || engine->options.reference)
        g_hash_table_remove_all(member->allowances);
    member->allowances_version = version;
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
    const Object *found = NULL;
    FOR_EACH_IN (const Object, budget, member_of(engine, cluster)->budgets) {
        if (!covers(budget, pod->shape))
            continue;
        if (found) {
            warn(engine, "two budgets for one pod", budget,
                 "it covers pod %s, as does " OBJECT_FORMAT
                 ", and Kubernetes refuses to evict a pod that has two budgets",
                 pod_name(pod).text, OBJECT_ARGS(found));
            return budget;
        }
        found = budget;
    }
    return found && budget_allows(engine, cluster, found) < 1 ? found : NULL;
}

bool engine_may_evict(Engine *engine, const Pod *pod)
{
    return pod->state != POD_RUNNING || !budget_against_eviction(engine, pod);
}

/* A label value that every covered pod has, or else their namespace, under which a budget is filed.
 */
typedef struct {
    Entry *budget;
    Sym key; /* NULL for the namespace */
} Filed;

static guint filed_under(GHashTable *index, Sym value)
{
    const GArray *filed = g_hash_table_lookup(index, value);
    return filed ? filed->len : 0;
}

static void file_budget(GHashTable *index, Entry *entry)
{
    const Object *budget = entry->stored.object;
    const Selector *selector = ((const DisruptionBudget *)budget->spec)->selector;
    Label rarest = {NULL, budget->ns};
    for (size_t i = 0; selector && i < selector->requirements.count; i++) {
        const Requirement *wanted = &selector->requirements.at[i];
        if (wanted->op == OPERATOR_IN && wanted->values.count == 1 &&
            filed_under(index, wanted->values.at[0]) <= filed_under(index, rarest.value))
            rarest = (Label){wanted->key, wanted->values.at[0]};
    }
    if (!filed_under(index, rarest.value))
        g_hash_table_insert(index, (void *)rarest.value, g_array_new(FALSE, FALSE, sizeof(Filed)));
    g_array_append_vals(g_hash_table_lookup(index, rarest.value), &(Filed){entry, rarest.key}, 1);
}

static void count_under(GHashTable *index, Label label, const Pod *pod)
{
    const GArray *all = g_hash_table_lookup(index, label.value);
    for (guint i = 0; all && i < all->len; i++) {
        Filed filed = g_array_index(all, Filed, i);
        Sym member = filed.budget->cluster;
        if (filed.key == label.key && (!member || member == pod->share->cluster->name) &&
            covers(filed.budget->stored.object, pod->shape))
            filed.budget->baseline++;
    }
}

static void count_healthy(GHashTable *index, const Share *share)
{
    FOR_EACH_POD (pod, share) {
        if (pod->state != POD_RUNNING)
            continue;
        count_under(index, (Label){NULL, pod->shape->ns}, pod);
        FOR_EACH (label, pod->shape->labels)
            count_under(index, *label, pod);
    }
}

/* A census for each would take time in proportion to budgets times pods. */
void budgets_take_baselines(Engine *engine)
{
    g_autoptr(GHashTable) index =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_DISRUPTION_BUDGET) {
        bool is_of_one_member = entry->cluster || engine->clusters->len <= 1;
        if (!is_of_one_member ||
            ((const DisruptionBudget *)entry->stored.object->spec)->allowed < 0)
            continue;
        entry->baseline = 0;
        file_budget(index, entry);
        unsaved_entry(engine, entry);
    }
    if (g_hash_table_size(index) > 0)
        FOR_EACH_BINDING (binding, engine)
            FOR_EACH_SHARE (share, binding)
                count_healthy(index, share);
}
