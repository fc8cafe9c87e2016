/* estimate.c - counts the replicas that fit from a member's totals, its resource models or its
 * nodes. */
#include "scheduler/cluster/estimate.h"

#include "model/node_table.h"

#include <string.h>

static Amounts request_of(const Shape *shape)
{
    return shape ? shape->summary_request : (Amounts){0};
}

/* The lesser of `replicas` and how many requests fit in the room. */
static inline int64_t limit_by(int64_t replicas, int64_t room, int64_t request)
{
    return amount_times(request, replicas) < room ? replicas : MAX(room, 0) / request;
}

static inline const Total *total_of(const Cluster *cluster, Sym resource)
{
    static const Total nothing = {0};
    for (size_t i = common_stock(resource); i < cluster->total_count; i++)
        if (cluster->totals[i].resource == resource)
            return &cluster->totals[i];
    return &nothing;
}

static inline int64_t entry_room(const SummaryEntry *entry, const Total *sent)
{
    int64_t unused = entry->allocatable - entry->used;
    return unused < sent->summarized ? -1 : unused - sent->summarized;
}

/* `summary` is that of a summary-only member, and otherwise NULL. */
static inline int64_t cluster_room(const Cluster *cluster, const ResourceSummary *summary,
                                   Sym resource)
{
    size_t place = common_stock(resource);
    const Total *total =
        G_LIKELY(place < COMMON_STOCKS) ? &cluster->totals[place] : total_of(cluster, resource);
    if (!summary)
        return total->allocatable - total->summarized;
    if (G_LIKELY(place < COMMON_STOCKS))
        return entry_room(&summary->entries.at[place], total);
    FOR_EACH (entry, summary->entries)
        if (entry->resource == resource)
            return entry_room(entry, total);
    return 0;
}

int64_t estimate_allocatable(const Cluster *cluster, Sym resource)
{
    if (cluster_is_summary_only(cluster))
        FOR_EACH (entry, cluster->spec->summary->entries)
            if (entry->resource == resource)
                return entry->allocatable;
    return total_of(cluster, resource)->allocatable;
}

int64_t estimate_unused(const Cluster *cluster, Sym resource)
{
    return cluster_room(cluster, cluster->node_count ? NULL : cluster->spec->summary, resource);
}

/* Follows getMaximumReplicasBasedOnClusterSummary. */
static int32_t count_by_totals(const Cluster *cluster, Amounts request)
{
    const ResourceSummary *summary = cluster->node_count ? NULL : cluster->spec->summary;
    int64_t slots = cluster_room(cluster, summary, SYM_PODS), replicas = CLAMP(slots, 0, INT32_MAX);
    for (const Amount *amount = request.at; request.count-- > 0; amount++)
        replicas =
            limit_by(replicas, cluster_room(cluster, summary, amount->resource), amount->value);
    return (int32_t)replicas;
}

bool estimate_has_models(const Cluster *cluster)
{
    const ClusterSpec *spec = cluster->spec;
    return spec->grades.count && (cluster->node_count || (spec->summary && spec->summary->graded));
}

static bool counts_by_models(const Cluster *cluster, const Shape *shape)
{
    return shape && estimate_has_models(cluster);
}

static int64_t fit_in_grade(const Grade *grade, Amounts request)
{
    int64_t replicas = PODS_PER_GRADED_NODE;
    FOR_EACH (amount, request)
        replicas = limit_by(replicas, amounts_get(grade->minima, amount->resource), amount->value);
    return replicas;
}

static bool reaches_grade(const Node *node, const Grade *grade)
{
    FOR_EACH (least, grade->minima)
        if (node_free(node, least->resource) < least->value)
            return false;
    return true;
}

/* A node with a free pod slot counts as the highest grade that its free room reaches; else NULL. */
static const Grade *grade_of(const Node *node)
{
    Grades grades = node->cluster->spec->grades;
    size_t reached = node_free(node, SYM_PODS) > 0 ? grades.count : 0;
    while (reached > 0 && !reaches_grade(node, &grades.at[reached - 1]))
        reached--;
    return reached > 0 ? &grades.at[reached - 1] : NULL;
}

int64_t estimate_nodes_of_grade(Cluster *cluster, const Grade *grade)
{
    if (cluster->node_count == 0)
        return grade->nodes;
    Node *const *nodes = cluster_nodes(cluster);
    int64_t count = 0;
    for (size_t i = 0; i < cluster->node_count; i++)
        count += grade_of(nodes[i]) == grade;
    return count;
}

static int64_t count_by_graded_nodes(Cluster *cluster, Amounts request)
{
    Node *const *nodes = cluster_nodes(cluster);
    int64_t replicas = 0;
    for (size_t i = 0; i < cluster->node_count; i++) {
        const Grade *grade = grade_of(nodes[i]);
        if (grade)
            replicas += fit_in_grade(grade, request);
    }
    return replicas;
}

/* Follows getMaximumReplicasBasedOnResourceModels. It is unknown which nodes run the replicas sent
 * so far. They are assumed to use their own requests of the grades' room, and to displace at least
 * as many replicas as they match in every resource. For replicas of one size that is exact. */
static int64_t count_by_grades(const Cluster *cluster, Amounts request, bool displaces)
{
    Grades grades = cluster->spec->grades;
    int64_t replicas = 0, displaced = displaces ? total_of(cluster, SYM_PODS)->summarized : 0;
    FOR_EACH (grade, grades)
        replicas = amount_add(replicas, amount_times(fit_in_grade(grade, request), grade->nodes));
    FOR_EACH (amount, request)
        displaced =
            limit_by(displaced, total_of(cluster, amount->resource)->summarized, amount->value);
    replicas = MAX(replicas - displaced, 0);

    FOR_EACH (amount, request) {
        int64_t room = 0, sent = total_of(cluster, amount->resource)->summarized;
        FOR_EACH (grade, grades)
            room = amount_add(
                room, amount_times(amounts_get(grade->minima, amount->resource), grade->nodes));
        replicas = limit_by(replicas, room - sent, amount->value);
    }
    return replicas;
}

int32_t estimate_general(Cluster *cluster, const Shape *shape)
{
    Amounts request = request_of(shape);
    if (!counts_by_models(cluster, shape))
        return count_by_totals(cluster, request);
    int64_t slots = count_by_totals(cluster, (Amounts){0});
    int64_t replicas = cluster->node_count ? count_by_graded_nodes(cluster, request)
                                           : count_by_grades(cluster, request, true);
    return (int32_t)MIN(replicas, slots);
}

static bool grades_have(Grades grades, Sym resource)
{
    FOR_EACH (grade, grades)
        if (amounts_get(grade->minima, resource) > 0)
            return true;
    return false;
}

bool estimate_models_lack(const Cluster *cluster, const Shape *shape, Sym *resource)
{
    if (!counts_by_models(cluster, shape))
        return false;
    FOR_EACH (amount, shape->summary_request)
        if (!grades_have(cluster->spec->grades, amount->resource)) {
            *resource = amount->resource;
            return true;
        }
    return false;
}

int32_t estimate_at_most(const Cluster *cluster, Amounts request)
{
    int32_t by_totals = count_by_totals(cluster, request);
    if (!estimate_has_models(cluster))
        return by_totals;
    if (cluster->node_count || request.count == 0)
        return count_by_totals(cluster, (Amounts){0});
    /* If the models lack a resource, the totals may count instead. */
    return (int32_t)CLAMP(count_by_grades(cluster, request, false), by_totals, INT32_MAX);
}

G_GNUC_NO_INLINE static int32_t estimate_any_summary(Cluster *cluster, const Shape *shape)
{
    Sym resource;
    if (!counts_by_models(cluster, shape) || estimate_models_lack(cluster, shape, &resource))
        return count_by_totals(cluster, request_of(shape));
    return estimate_general(cluster, shape);
}

int32_t estimate_summary(Cluster *cluster, const Shape *shape)
{
    bool is_plain = shape && cluster_is_summary_only(cluster) && cluster->spec->grades.count == 0;
    const Footprint *footprint = is_plain ? cluster_footprint(cluster, shape) : NULL;
    if (G_UNLIKELY(!footprint))
        return estimate_any_summary(cluster, shape);
    const SummaryEntry *entries = cluster->spec->summary->entries.at;
    const Total *totals = cluster->totals;
    int64_t replicas = CLAMP(entry_room(&entries[STOCK_PODS], &totals[STOCK_PODS]), 0, INT32_MAX);
#pragma GCC unroll 4
    for (size_t i = 0; i < STOCK_PODS; i++)
        if (footprint->summary[i])
            replicas =
                limit_by(replicas, entry_room(&entries[i], &totals[i]), footprint->summary[i]);
    return (int32_t)replicas;
}

bool node_claim_matches(const NodeRules *claim, const Node *node)
{
    static const Taint cordon = {SYM_NODE_UNSCHEDULABLE, SYM_EMPTY, EFFECT_NO_SCHEDULE};
    return node_rules_select(claim, node->object->name, node->object->labels) &&
           !taints_untolerated(node->taints, claim->tolerations, EFFECTS_HARD) &&
           (!node->spec->unschedulable || tolerations_find(claim->tolerations, &cordon));
}

static int64_t fit_on_node(const Node *node, Amounts request)
{
    int64_t replicas = limit_by(INT32_MAX, node_free(node, SYM_PODS), 1);
    FOR_EACH (amount, request)
        replicas = limit_by(replicas, node_free(node, amount->resource), amount->value);
    return replicas;
}

int32_t estimate_accurate(Cluster *cluster, const Shape *shape)
{
    static const NodeRules no_claim = {0};
    int32_t general = estimate_general(cluster, shape);
    if (cluster->node_count == 0)
        return general;
    Node *const *nodes = cluster_nodes(cluster);
    int64_t replicas = 0;
    for (size_t i = 0; i < cluster->node_count && replicas < general; i++)
        if (node_claim_matches(shape ? shape->rules : &no_claim, nodes[i]))
            replicas += fit_on_node(nodes[i], request_of(shape));
    return (int32_t)MIN(replicas, general);
}

/* The change is negative if replicas that the resourceSummary included have gone since. */
static int64_t amount_change(int64_t amount, int64_t change)
{
    return change < 0 ? MAX(0, amount + change) : amount_add(amount, change);
}

static void add_usage(GArray *usage, Total more)
{
    for (guint i = 0; i < usage->len; i++) {
        Total *total = &g_array_index(usage, Total, i);
        if (total->resource == more.resource) {
            total->allocatable = amount_add(total->allocatable, more.allocatable);
            total->requested =
                amount_change(total->requested, MIN(more.requested, more.summarized));
            total->summarized = amount_change(total->summarized, more.summarized);
            return;
        }
    }
    if (more.allocatable || more.requested)
        g_array_append_val(usage, more);
}

static int by_resource(const void *a, const void *b)
{
    return strcmp(((const Total *)a)->resource, ((const Total *)b)->resource);
}

GArray *cluster_usage(const Cluster *cluster)
{
    GArray *usage = g_array_new(FALSE, FALSE, sizeof(Total));
    if (cluster_is_summary_only(cluster))
        FOR_EACH (entry, cluster->spec->summary->entries)
            add_usage(usage,
                      (Total){entry->resource, entry->allocatable, entry->allocated, entry->used});
    for (size_t i = 0; i < cluster->total_count; i++)
        add_usage(usage, cluster->totals[i]);
    g_array_sort(usage, by_resource);
    return usage;
}
