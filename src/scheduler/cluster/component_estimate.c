#include "scheduler/cluster/component_estimate.h"

#include "model/node_table.h"
#include "scheduler/cluster/estimate.h"
#include "util/numbers.h"

static int64_t request_of(const Component *component, Sym resource)
{
    return resource == SYM_PODS ? 1 : amounts_get(component->shape->summary_request, resource);
}

static int64_t copies_by_resource(const Cluster *cluster, Components components, Sym resource)
{
    int64_t sum = 0;
    FOR_EACH (component, components)
        sum = amount_add(sum, amount_times(request_of(component, resource), component->count));
    return sum > 0 ? greater(estimate_unused(cluster, resource), 0) / sum : INT32_MAX;
}

int32_t components_by_totals(const Cluster *cluster, Components components)
{
    int64_t copies = lesser(copies_by_resource(cluster, components, SYM_PODS), INT32_MAX);
    FOR_EACH (component, components)
        FOR_EACH (amount, component->shape->summary_request)
            copies = lesser(copies, copies_by_resource(cluster, components, amount->resource));
    return (int32_t)copies;
}

/* To fill each node in turn, set by set, is the same as to give each pod the first node. */
typedef struct {
    Components components;
    int32_t left[MOST_POD_SETS];
    int64_t all_left;
    int64_t cpu[MOST_POD_SETS], memory[MOST_POD_SETS]; /* of one pod */

    /* What is being filled: one of these two, and the pods that it has been given. */
    const Node *node;
    const Grade *grade;
    int32_t given[MOST_POD_SETS];
} FirstFit;

static void first_fit_begin(FirstFit *fit, Components components)
{
    *fit = (FirstFit){.components = components};
    for (size_t set = 0; set < components.count; set++) {
        fit->all_left += fit->left[set] = components.at[set].count;
        fit->cpu[set] = request_of(&components.at[set], SYM_CPU);
        fit->memory[set] = request_of(&components.at[set], SYM_MEMORY);
    }
}

/* How many pods of the set the resource has room for, beside those of the earlier sets. */
static int64_t pods_by_resource(const FirstFit *fit, size_t set, Sym resource)
{
    int64_t room = fit->node              ? node_free(fit->node, resource)
                   : resource == SYM_PODS ? PODS_PER_GRADED_NODE
                                          : amounts_get(fit->grade->minima, resource);
    for (size_t earlier = 0; earlier < set; earlier++)
        room -= fit->given[earlier] * request_of(&fit->components.at[earlier], resource);
    return greater(room, 0) / request_of(&fit->components.at[set], resource);
}

/* Returns whether it took any pod. */
static bool fill(FirstFit *fit)
{
    int64_t before = fit->all_left;
    for (size_t set = 0; set < fit->components.count; set++) {
        const Shape *shape = fit->components.at[set].shape;
        int64_t pods = lesser(fit->left[set], pods_by_resource(fit, set, SYM_PODS));
        FOR_EACH (amount, shape->summary_request)
            pods = pods > 0 ? lesser(pods, pods_by_resource(fit, set, amount->resource)) : 0;
        if (pods > 0 && fit->node && !node_claim_matches(shape->rules, fit->node))
            pods = 0;
        fit->given[set] = (int32_t)pods;
        fit->left[set] -= (int32_t)pods;
        fit->all_left -= pods;
    }
    return fit->all_left < before;
}

/* Most nodes of a full member lack one of these two, which is quick to see. */
static bool is_too_full(const FirstFit *fit, const Node *node)
{
    int64_t cpu = greater(stock_free(&node->common[STOCK_CPU]), 0);
    int64_t memory = greater(stock_free(&node->common[STOCK_MEMORY]), 0);
    bool may_take = false;
    for (size_t set = 0; set < fit->components.count; set++)
        may_take |= (fit->left[set] > 0) & (fit->cpu[set] <= cpu) & (fit->memory[set] <= memory);
    return !may_take;
}

bool components_fit_nodes(Cluster *cluster, Components components)
{
    if (cluster->node_count == 0)
        return true;
    FirstFit fit;
    first_fit_begin(&fit, components);
    Node *const *nodes = cluster_nodes(cluster);
    for (size_t i = 0; i < cluster->node_count && fit.all_left > 0; i++) {
        fit.node = nodes[i];
        if (!is_too_full(&fit, fit.node))
            fill(&fit);
    }
    return fit.all_left == 0;
}

bool components_fit_grades(Cluster *cluster, Components components)
{
    if (!estimate_has_models(cluster))
        return true;
    FirstFit fit;
    first_fit_begin(&fit, components);
    FOR_EACH (grade, cluster->spec->grades) {
        fit.grade = grade;
        int64_t nodes = fit.all_left > 0 ? estimate_nodes_of_grade(cluster, grade) : 0;
        while (nodes > 0 && fill(&fit))
            nodes--;
    }
    return fit.all_left == 0;
}

int32_t components_by_summary(Cluster *cluster, Components components)
{
    int64_t copies = components_by_totals(cluster, components);
    bool models_apply = true;
    FOR_EACH (component, components) {
        if (component->count == 0)
            continue;
        copies = lesser(copies, estimate_summary(cluster, component->shape) / component->count);
        models_apply &= !estimate_models_lack(cluster, component->shape, &(Sym){NULL});
    }
    bool fits = copies > 0 && (!models_apply || components_fit_grades(cluster, components));
    return fits ? (int32_t)copies : 0;
}
