#include "scheduler/node/victim_cost.h"

static int more_important_first(const void *left, const void *right)
{
    const Pod *a = *(Pod *const *)left, *b = *(Pod *const *)right;
    if (is_more_important(importance_of(a), importance_of(b)))
        return -1;
    if (is_more_important(importance_of(b), importance_of(a)))
        return 1;
    return (a->timer.order > b->timer.order) - (a->timer.order < b->timer.order);
}

void sort_most_important_first(GPtrArray *pods)
{
    g_ptr_array_sort(pods, more_important_first);
}

Disruptions *disruptions_new(const Cluster *cluster, const NodeSchedulerOptions *options)
{
    Disruptions *disruptions = g_new(Disruptions, 1);
    *disruptions = (Disruptions){cluster, options, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                 .found = g_ptr_array_new()};
    return disruptions;
}

void disruptions_free(Disruptions *disruptions)
{
    if (!disruptions)
        return;
    g_hash_table_unref(disruptions->uses);
    g_ptr_array_unref(disruptions->found);
    g_free(disruptions);
}

static BudgetUse *use_of(Disruptions *disruptions, const Object *budget)
{
    BudgetUse *use = g_hash_table_lookup(disruptions->uses, budget);
    if (!use) {
        use = g_memdup2(&(BudgetUse){.budget = budget}, sizeof *use);
        g_hash_table_insert(disruptions->uses, (void *)budget, use);
    }
    if (use->visit != disruptions->visit)
        use->taken = 0;
    use->visit = disruptions->visit;
    return use;
}

/* In filterPodsWithPDBViolation an empty selector selects nothing, and nothing selects a pod
 * without labels. */
void disruptions_take(Disruptions *disruptions, const Shape *shape, GArray *taken)
{
    selector_index_find(disruptions->cluster->catalog.budgets, shape->ns, shape->labels,
                        disruptions->found);
    FOR_EACH (budget, objects_in(disruptions->found)) {
        if (shape->labels.count == 0 || selector_of(*budget)->requirements.count == 0)
            continue;
        BudgetUse *use = use_of(disruptions, *budget);
        g_array_append_vals(taken, &(Disruption){use, ++use->taken}, 1);
    }
}
