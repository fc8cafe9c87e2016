/* arguments.c - a profile's `pluginConfig`, defaulted and checked as in kube-scheduler.
 */
#include "manifest/fields/decoder_state.h"
#include "manifest/scheduler/settings.h"

#include <string.h>

#define MAX_SHAPE_SCORE 10

void read_resource_weights(Decoder *decoder, Value *map, int64_t most, Weights *weights)
{
    Value *list = field_list(decoder, map, "resources");
    if (!list || !list->length)
        return;
    Weighted *resources = SCRATCH_NEW(decoder, Weighted, list->length);
    size_t count = 0;
    VALUE_FOR_EACH (entry, list) {
        if (!field_map(decoder, entry, NULL))
            continue;
        Sym name = field_required_sym(decoder, entry, "name");
        int64_t weight = field_integer(decoder, entry, "weight", 0, most, 0);
        resources[count++] = (Weighted){name, MAX(weight, 1)};
        fields_known(decoder, entry, "name weight");
    }
    *weights = (Weights)LIST_SHARE(decoder->pool, resources, count);
}

void read_ratio_shape(Decoder *decoder, Value *map, FitScoring *fit)
{
    Value *list = field_list(decoder, map, "shape");
    if (!list || !list->length) {
        field_error(decoder, map, "shape", "at least one point must be specified");
        return;
    }
    RatioPoint *points = SCRATCH_NEW(decoder, RatioPoint, list->length);
    size_t count = 0;
    VALUE_FOR_EACH (entry, list) {
        Value *point = field_map(decoder, entry, NULL);
        int64_t utilization = field_integer(decoder, point, "utilization", 0, 100, 0);
        int64_t score = field_integer(decoder, point, "score", 0, MAX_SHAPE_SCORE, 0);
        if (count && utilization <= points[count - 1].utilization)
            field_error(decoder, entry, "utilization", "values must be sorted in increasing order");
        points[count++] = (RatioPoint){utilization, score * (100 / MAX_SHAPE_SCORE)};
        fields_known(decoder, point, "utilization score");
    }
    fit->ratio.at = pool_share(decoder->pool, points, sizeof *points * count);
    fit->ratio.count = count;
}

static void read_scoring_strategy(Decoder *decoder, Value *strategy, FitScoring *fit)
{
    field_require(decoder, strategy, "type");
    fit->strategy = field_choice(decoder, strategy, "type",
                                 "LeastAllocated MostAllocated RequestedToCapacityRatio", 0);
    read_resource_weights(decoder, strategy, 100, &fit->resources);
    Value *ratio = field_map(decoder, strategy, "requestedToCapacityRatio");
    if (ratio)
        read_ratio_shape(decoder, ratio, fit);
    if (fit->strategy == SCORING_RATIO)
        field_require(decoder, strategy, "requestedToCapacityRatio");
    else if (ratio)
        field_warn(decoder, NULL, strategy, "requestedToCapacityRatio",
                   "has no effect unless type is RequestedToCapacityRatio");
    fields_known(decoder, ratio, "shape");
    fields_known(decoder, strategy, "type resources requestedToCapacityRatio");
}

static void read_fit(Decoder *decoder, Value *args, Profile *profile)
{
    profile->ignored_resources = field_syms(decoder, args, "ignoredResources");
    profile->ignored_resource_groups = field_syms(decoder, args, "ignoredResourceGroups");
    FOR_EACH (group, profile->ignored_resource_groups)
        if (*group && strchr(*group, '/'))
            field_error(decoder, args, "ignoredResourceGroups",
                        "\"%s\": resource group name can't contain '/'", *group);
    Value *strategy = field_map(decoder, args, "scoringStrategy");
    if (strategy)
        read_scoring_strategy(decoder, strategy, &profile->fit);
    fields_known(decoder, args, "ignoredResources ignoredResourceGroups scoringStrategy");
}

static void read_balanced(Decoder *decoder, Value *args, Profile *profile)
{
    read_resource_weights(decoder, args, 1, &profile->balanced_resources);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (resource, profile->balanced_resources)
        if (resource->name && !g_hash_table_add(seen, (void *)resource->name))
            field_error(decoder, args, "resources", "Duplicate value: \"%s\"", resource->name);
    fields_known(decoder, args, "resources");
}

static void read_node_affinity(Decoder *decoder, Value *args, Profile *profile)
{
    profile->added_affinity = field_node_affinity(decoder, args, "addedAffinity");
    fields_known(decoder, args, "addedAffinity");
}

static void read_spread(Decoder *decoder, Value *args, Profile *profile)
{
    profile->listed_spread = field_choice(decoder, args, "defaultingType", "System List", 0);
    profile->default_spread = field_spread(decoder, args, "defaultConstraints");
    if (!profile->listed_spread && profile->default_spread.count)
        field_error(decoder, args, "defaultingType",
                    "must be List when defaultConstraints are given");
    FOR_EACH (constraint, profile->default_spread)
        if (constraint->selector)
            field_error(decoder, args, "defaultConstraints",
                        "a constraint must not define a selector, as it is deduced for each pod");
    fields_known(decoder, args, "defaultingType defaultConstraints");
}

static void read_pod_affinity(Decoder *decoder, Value *args, Profile *profile)
{
    profile->hard_affinity_weight =
        field_integer(decoder, args, "hardPodAffinityWeight", 0, 100, 1);
    profile->ignores_preferred_terms_of_existing_pods =
        field_bool(decoder, args, "ignorePreferredTermsOfExistingPods", false);
    fields_known(decoder, args, "hardPodAffinityWeight ignorePreferredTermsOfExistingPods");
}

/* The fields are only validated, since berth looks for victims on every node. */
static void read_preemption(Decoder *decoder, Value *args, Profile *profile G_GNUC_UNUSED)
{
    int64_t percentage = field_integer(decoder, args, "minCandidateNodesPercentage", 0, 100, 10);
    int64_t absolute = field_integer(decoder, args, "minCandidateNodesAbsolute", 0, INT32_MAX, 100);
    if (!percentage && !absolute)
        field_error(decoder, args, "minCandidateNodesAbsolute",
                    "cannot be zero at the same time as minCandidateNodesPercentage");
    fields_known(decoder, args, "minCandidateNodesPercentage minCandidateNodesAbsolute");
}

static const struct {
    const char *plugin;
    void (*read)(Decoder *decoder, Value *args, Profile *profile);
} readers[] = {
    {"NodeResourcesFit", read_fit},          {"NodeResourcesBalancedAllocation", read_balanced},
    {"NodeAffinity", read_node_affinity},    {"PodTopologySpread", read_spread},
    {"InterPodAffinity", read_pod_affinity}, {"DefaultPreemption", read_preemption},
};

static void read_arguments(Decoder *decoder, Value *args, Sym plugin, Profile *profile)
{
    g_autofree char *wanted_kind = g_strconcat(plugin, "Args", NULL);
    Sym kind = field_sym(decoder, args, "kind");
    field_sym(decoder, args, "apiVersion");
    if (kind && strcmp(kind, wanted_kind) != 0)
        field_error(decoder, args, "kind", "must be %s", wanted_kind);
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        if (!strcmp(plugin, readers[i].plugin))
            readers[i].read(decoder, args, profile);
}

void read_plugin_arguments(Decoder *decoder, Value *configs, Profile *profile)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    VALUE_FOR_EACH (entry, configs) {
        if (!field_map(decoder, entry, NULL))
            continue;
        Sym plugin = field_required_sym(decoder, entry, "name");
        Value *args = field_map(decoder, entry, "args");
        if (plugin && !g_hash_table_add(seen, (void *)plugin))
            field_error(decoder, entry, "name", "Duplicate value: \"%s\"", plugin);
        else if (plugin && plugin_known_or_warn(decoder, entry, plugin))
            read_arguments(decoder, args, plugin, profile);
        fields_known(decoder, entry, "name args");
    }
}
