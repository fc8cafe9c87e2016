#include "member/budgets.h"

#include "member/members.h"
#include "member/node_lifecycle.h"
#include "state/unsaved.h"
#include "state/workload_ops.h"
#include "util/numbers.h"

/* Some pods of one member: those that a budget covers, or those of a shape. */
typedef struct {
    int32_t healthy;
    GHashTable *works;  /* to how many of them each has */
    const Entry *entry; /* a budget's; NULL until it is needed */

    /* A preemption asks about many budgets, so how many pods each needs is kept. */
    int32_t needed;
    uint64_t needed_at; /* the `scalings` that it holds for; 0 if it is not known */
    bool needed_by_status;
} BudgetStatus;

/* Kept up to date once any budget has been asked for. A budget's status is made when it first is,
 * from those of the shapes that it selects. */
typedef struct BudgetCounts {
    GHashTable *by_budget, *by_shape; /* BudgetStatus */
    LabelFiles *shapes;
    GPtrArray *found;
    uint64_t scalings; /* from 1: how often a Work with pods has been scaled */
} BudgetCounts;

static BudgetStatus *status_new(GHashTable *table, const void *key)
{
    BudgetStatus *status = g_new(BudgetStatus, 1);
    *status = (BudgetStatus){.works = g_hash_table_new(NULL, NULL)};
    g_hash_table_insert(table, (void *)key, status);
    return status;
}

static void status_free(void *status)
{
    g_hash_table_unref(((BudgetStatus *)status)->works);
    g_free(status);
}

static void add_pods(void *work, void *change, void *works)
{
    int pods = GPOINTER_TO_INT(g_hash_table_lookup(works, work)) + GPOINTER_TO_INT(change);
    if (pods > 0)
        g_hash_table_insert(works, work, GINT_TO_POINTER(pods));
    else
        g_hash_table_remove(works, work);
}

static void count_in(BudgetStatus *status, const Pod *pod, int change)
{
    status->healthy += pod->ready ? change : 0;
    status->needed_at = 0;
    add_pods(pod->work, GINT_TO_POINTER(change), status->works);
}

void budgets_find_covering(const Cluster *cluster, const Shape *shape, GPtrArray *budgets)
{
    selector_index_find(cluster->catalog.budgets, shape->ns, shape->labels, budgets);
}

void budgets_count_pod(Member *member, const Pod *pod, int change)
{
    BudgetCounts *counts = member->budget_counts;
    if (!counts || pod->state >= POD_SUCCEEDED)
        return;
    BudgetStatus *of_shape = g_hash_table_lookup(counts->by_shape, pod->shape);
    if (!of_shape) {
        of_shape = status_new(counts->by_shape, pod->shape);
        label_files_add_for(counts->shapes, pod->shape->ns, pod->shape->labels, pod->shape);
    }
    count_in(of_shape, pod, change);
    if (g_hash_table_size(counts->by_budget) == 0)
        return;
    budgets_find_covering(pod->work->cluster, pod->shape, counts->found);
    FOR_EACH_IN (const Object, budget, counts->found) {
        BudgetStatus *status = g_hash_table_lookup(counts->by_budget, budget);
        if (status)
            count_in(status, pod, change);
    }
}

static BudgetStatus *status_of(const Member *member, const Object *budget)
{
    BudgetCounts *counts = member->budget_counts;
    BudgetStatus *status = g_hash_table_lookup(counts->by_budget, budget);
    if (status)
        return status;
    status = status_new(counts->by_budget, budget);
    const Selector *selector = selector_of(budget);
    if (selector_index_named(member->cluster->catalog.budgets, budget->ns, budget->name) != budget)
        return status; /* the member's own of that name hides it */
    g_ptr_array_set_size(counts->found, 0);
    label_files_gather_selected(counts->shapes, budget->ns, selector, counts->found);
    label_files_drop_repeats(counts->found);
    FOR_EACH_IN (const Shape, shape, counts->found) {
        if (!selector_matches(selector, shape->labels))
            continue;
        const BudgetStatus *part = g_hash_table_lookup(counts->by_shape, shape);
        status->healthy += part->healthy;
        g_hash_table_foreach(part->works, add_pods, status->works);
    }
    return status;
}

void budgets_note_scaling(Member *member, const Work *work)
{
    if (member->budget_counts && work->pods.first)
        member->budget_counts->scalings++;
}

void budgets_forget_one(Member *member, const Object *budget)
{
    if (member->budget_counts)
        g_hash_table_remove(member->budget_counts->by_budget, budget);
}

void budgets_forget(Member *member)
{
    g_autofree BudgetCounts *counts = g_steal_pointer(&member->budget_counts);
    if (!counts)
        return;
    g_hash_table_unref(counts->by_budget);
    g_hash_table_unref(counts->by_shape);
    label_files_free(counts->shapes);
    g_ptr_array_unref(counts->found);
}

static void count_all(Engine *engine, Member *member)
{
    budgets_forget(member);
    BudgetCounts counts = {.by_budget = g_hash_table_new_full(NULL, NULL, NULL, status_free),
                           .by_shape = g_hash_table_new_full(NULL, NULL, NULL, status_free),
                           .shapes = label_files_new(),
                           .found = g_ptr_array_new(),
                           .scalings = 1};
    member->budget_counts = g_memdup2(&counts, sizeof counts);
    engine->fleet.counts_for_budgets = true;
    FOR_EACH_BINDING (binding, engine) {
        const Work *work = binding_work(binding, member->cluster);
        if (work)
            FOR_EACH_POD (pod, work)
                budgets_count_pod(member, pod, 1);
    }
}

/* Whether Kubernetes could read from the work's owner how many pods it should have. */
static bool has_scale(const Work *work)
{
    const WorkloadOps *ops = work->binding->spec.ops;
    return !ops->per_node && !ops->runs_to_completion;
}

/* As getExpectedScale has it, or -1 where that fails. A bare pod whose owner is not in the input
 * stands for one of that owner's, unless a status has counted those. */
static int32_t pods_expected(const BudgetStatus *status, bool by_status)
{
    int64_t expected = 0;
    GHashTableIter works;
    g_hash_table_iter_init(&works, status->works);
    for (void *key; g_hash_table_iter_next(&works, &key, NULL);) {
        const Work *work = key;
        if (!has_scale(work) && !by_status)
            return -1;
        if (!work->binding->spec.ops->is_bare_pod ||
            (!by_status && work->binding->spec.workload->owner))
            FOR_EACH_SET (set, work)
                expected += work->sets[set].spec.count ? work->sets[set].spec.count
                                                       : work->sets[set].counts.active;
    }
    return (int32_t)MIN(expected, INT32_MAX);
}

/* How many must stay healthy; INT32_MAX if it expects no pods, as Kubernetes then lets none go. */
static int32_t pods_needed(const Entry *budget, const BudgetStatus *status)
{
    const DisruptionBudget *spec = budget->stored.object->spec;
    if (spec->min_available.value >= 0 && !spec->min_available.is_percent)
        return spec->min_available.value;
    int32_t expected = pods_expected(status, budget->heeds_status);
    if (!budget->heeds_status &&
        (expected <= 0 || MAX(spec->max_unavailable.value, spec->min_available.value) < 0))
        return INT32_MAX;
    if (spec->max_unavailable.value >= 0)
        return greater(0, expected - int_or_percent_of(spec->max_unavailable, expected, true));
    return spec->min_available.value >= 0 ? int_or_percent_of(spec->min_available, expected, true)
                                          : 0;
}

/* Whether only scaling, or a change of the status's own pods, can change pods_expected(). */
static bool expects_by_scale(const BudgetStatus *status)
{
    GHashTableIter works;
    g_hash_table_iter_init(&works, status->works);
    for (void *key; g_hash_table_iter_next(&works, &key, NULL);) {
        const Work *work = key;
        FOR_EACH_SET (set, work)
            if (work->binding->spec.ops->is_bare_pod || work->sets[set].spec.count == 0)
                return false;
    }
    return true;
}

static BudgetStatus *present_status(Engine *engine, const Cluster *cluster, const Object *budget)
{
    Member *member = member_of(engine, cluster);
    if (!member->budget_counts || engine->options.reference)
        count_all(engine, member);
    return status_of(member, budget);
}

/* Its healthy pods beyond those that it needs, which may be fewer than none. */
static int64_t spare_pods(Engine *engine, const Cluster *cluster, const Object *budget,
                          int32_t *needed)
{
    BudgetStatus *status = present_status(engine, cluster, budget);
    if (!status->entry)
        status->entry = catalog_entry_of(&engine->catalog, budget);
    uint64_t scalings = member_of(engine, cluster)->budget_counts->scalings;
    if (status->needed_at != scalings || status->needed_by_status != status->entry->heeds_status) {
        status->needed = pods_needed(status->entry, status);
        status->needed_at = expects_by_scale(status) ? scalings : 0;
        status->needed_by_status = status->entry->heeds_status;
    }
    *needed = status->needed;
    return (int64_t)status->healthy - *needed + status->entry->leeway;
}

int32_t budget_allows(Engine *engine, const Cluster *cluster, const Object *budget)
{
    int32_t needed;
    return (int32_t)lesser(greater(spare_pods(engine, cluster, budget, &needed), 0), INT32_MAX);
}

/* Evicting a pod that is not ready takes nothing from the budget. */
static bool lets_unhealthy_go(Engine *engine, const Cluster *cluster, const Object *budget)
{
    int32_t needed;
    return ((const DisruptionBudget *)budget->spec)->always_allows_unhealthy ||
           (spare_pods(engine, cluster, budget, &needed) >= 0 && needed > 0);
}

const Object *budget_against_eviction(Engine *engine, const Pod *pod)
{
    /* No kubelet has started it, so its phase is Pending, for which budgets are not asked. */
    if (pod->lost && pod->started > node_down_since(engine, pod->node))
        return NULL;
    g_autoptr(GPtrArray) covering = g_ptr_array_new();
    budgets_find_covering(pod->work->cluster, pod->shape, covering);
    ObjectList budgets = objects_in(covering);
    if (budgets.count > 1) {
        warn(engine, "two budgets for one pod", budgets.at[1],
             "it covers pod %s, as does " OBJECT_FORMAT
             ", and Kubernetes refuses to evict a pod that has two budgets",
             pod_name(pod).text, OBJECT_ARGS(budgets.at[0]));
        return budgets.at[1];
    }
    const Object *budget = budgets.count ? budgets.at[0] : NULL;
    if (!budget || (!pod->ready && lets_unhealthy_go(engine, pod->work->cluster, budget)))
        return NULL;
    return budget_allows(engine, pod->work->cluster, budget) < 1 ? budget : NULL;
}

void budgets_heed_statuses(Engine *engine)
{
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_DISRUPTION_BUDGET) {
        const DisruptionBudget *spec = entry->stored.object->spec;
        const Cluster *cluster =
            entry->cluster ? members_find(engine, entry->cluster)->cluster : members_sole(engine);
        if (!cluster || spec->allowed < 0)
            continue;
        const BudgetStatus *status = present_status(engine, cluster, entry->stored.object);
        if (g_hash_table_size(status->works) == 0) /* it tells of pods that are not loaded */
            continue;
        entry->heeds_status = true;
        int64_t spare = (int64_t)status->healthy - pods_needed(entry, status);
        /* A status of 0 does not say how far below its need a budget is. */
        entry->leeway = spec->allowed == 0 && spare < 0 ? 0 : spec->allowed - spare;
        unsaved_entry(engine, entry);
    }
}
