/* explain.c - explains a pass: the result for each cluster, and Karmada's own message. */
#include "scheduler/cluster/pass.h"
#include "util/text.h"

#include <inttypes.h>
#include <string.h>

#define SELECTING "failed to select clusters: "
#define ASSIGNING "failed to assign replicas: "
#define TOO_FEW_REPLICAS "Clusters available replicas %" PRId64 " are not enough to schedule."

static char *failure_message(Failure failure)
{
    switch (failure.kind) {
    case FAILURE_UNSUPPORTED_SPREAD:
        return g_strdup(SELECTING "just support cluster and region spread constraint");
    case FAILURE_FEW_CLUSTERS:
        return g_strdup(SELECTING
                        "the number of feasible clusters is less than spreadConstraint.MinGroups");
    case FAILURE_FEW_REGIONS:
        return g_strdup(SELECTING
                        "the number of feasible region is less than spreadConstraint.MinGroups");
    case FAILURE_FEW_CLUSTERS_IN_REGIONS:
        return g_strdup(SELECTING "the number of clusters is less than the cluster "
                                  "spreadConstraint.MinGroups");
    case FAILURE_MANY_REGIONS:
        return g_strdup_printf(SELECTING "the search for regions is over the limit of %" PRId64
                                         " states; lower minGroups",
                               failure.count);
    case FAILURE_SELECTION_TOO_SMALL:
        return g_strdup_printf(SELECTING "no enough resource when selecting %" PRId64 " clusters",
                               failure.count);
    case FAILURE_NOTHING_SELECTED:
        return g_strdup(ASSIGNING "no clusters available to schedule");
    case FAILURE_FRESH_SCALE:
        return g_strdup_printf(ASSIGNING "failed to do fresh scale: " TOO_FEW_REPLICAS,
                               failure.count);
    case FAILURE_SCALE_UP:
        return g_strdup_printf(ASSIGNING "failed to scale up: " TOO_FEW_REPLICAS, failure.count);
    case FAILURE_OVERFLOW:
        return g_strdup(ASSIGNING "Clusters available replicas are not enough to schedule.");
    default:
        return g_strdup("");
    }
}

/* Follows FitError.Error. */
static char *fit_error_message(size_t cluster_count, GPtrArray *reasons)
{
    g_ptr_array_sort(reasons, texts_in_order);
    g_autoptr(GPtrArray) counted = g_ptr_array_new_with_free_func(g_free);
    for (guint first = 0, end = 0; first < reasons->len; first = end) {
        const char *reason = reasons->pdata[first];
        while (end < reasons->len && strcmp(reasons->pdata[end], reason) == 0)
            end++;
        g_ptr_array_add(counted, g_strdup_printf("%u %s", end - first, reason));
    }
    g_ptr_array_sort(counted, texts_in_order);
    g_ptr_array_add(counted, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)counted->pdata);
    return g_strdup_printf("0/%zu clusters are available: %s.", cluster_count,
                           *list ? list : "no cluster exists");
}

/* Adds to `reasons` those that Karmada's message counts. */
static ClusterVerdict diagnose_cluster(const ClusterScheduler *scheduler, Cluster *cluster,
                                       GPtrArray *reasons, Arena *arena)
{
    const ClusterQuery *query = &scheduler->query;
    if (cluster->object && cluster->object->deleting)
        return (ClusterVerdict){cluster, "Deletion", "cluster is being deleted", -1, 0, false};
    bool is_previous = scheduler->states[cluster->id].previous_stamp == scheduler->stamp;
    for (const ClusterPlugin *const *each = scheduler->plugins; *each; each++) {
        const ClusterPlugin *plugin = *each;
        if (!plugin->filter || (plugin->skips_previous && is_previous) ||
            (plugin->applies_to && !plugin->applies_to(query->request)) ||
            plugin->filter(query, cluster))
            continue;
        const char *reason =
            plugin->describe ? plugin->describe(query, cluster, arena) : plugin->reason;
        g_ptr_array_add(reasons, (char *)reason);
        return (ClusterVerdict){cluster, plugin->name, reason, -1, 0, false};
    }
    const char *reason = "cluster(s) were not among those that the binding is confined to";
    g_ptr_array_add(reasons, (char *)reason);
    return (ClusterVerdict){cluster, "Confinement", reason, -1, 0, false};
}

ClusterExplanation cluster_scheduler_explain(ClusterScheduler *scheduler,
                                             const ClusterRequest *request, Arena *arena)
{
    Failure failure = {0};
    if (pass_run(scheduler, request, true).outcome != PASS_PLACED)
        failure = pass_try_term(scheduler, pass_first_term(request));

    bool *selected = ARENA_NEW(arena, bool, scheduler->candidate_count);
    FOR_EACH (candidate, scheduler->selected)
        selected[*candidate - scheduler->candidates] = true;

    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    ClusterVerdict *verdicts = ARENA_NEW(arena, ClusterVerdict, scheduler->clusters.count);
    size_t count = 0, next = 0;
    FOR_EACH (cluster, scheduler->clusters) {
        const Candidate *candidate = &scheduler->candidates[next];
        if (next < scheduler->candidate_count && candidate->cluster == *cluster)
            verdicts[count++] = (ClusterVerdict){.cluster = *cluster,
                                                 .available = candidate->estimate,
                                                 .assigned = failure.kind ? 0 : candidate->assigned,
                                                 .selected = selected[next++]};
        else if (!(*cluster)->gone)
            verdicts[count++] = diagnose_cluster(scheduler, *cluster, reasons, arena);
    }
    g_autofree char *message = failure.kind == FAILURE_NO_CLUSTER_FITS
                                   ? fit_error_message(count, reasons)
                                   : failure_message(failure);
    const AffinityTerm *term = scheduler->query.term;
    return (ClusterExplanation){
        arena_text(arena, message, strlen(message)), {verdicts, count}, term ? term->name : NULL};
}
