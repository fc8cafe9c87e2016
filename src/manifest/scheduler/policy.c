/* policy.c - the scheduler Policy of Kubernetes before 1.23, as one profile. */
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/kind.h"
#include "manifest/scheduler/settings.h"

#include <string.h>

#define UNSIMULATED NULL

typedef struct {
    const char *name;
    const char *plugins; /* separated by spaces */
} Translation;

static const Translation predicates[] = {
    {"PodFitsResources", "NodeResourcesFit"},
    {"PodFitsHostPorts", "NodePorts"},
    {"PodFitsPorts", "NodePorts"},
    {"HostName", "NodeName"},
    {"MatchNodeSelector", "NodeAffinity"},
    {"PodMatchNodeSelector", "NodeAffinity"},
    {"PodSelectorMatches", "NodeAffinity"},
    {"GeneralPredicates", "NodeResourcesFit NodePorts NodeName NodeAffinity"},
    {"PodToleratesNodeTaints", "TaintToleration"},
    {"CheckNodeUnschedulable", "NodeUnschedulable"},
    {"MatchInterPodAffinity", "InterPodAffinity"},
    {"EvenPodsSpread", "PodTopologySpread"},
    /* A node's conditions reach the scheduler as taints. */
    {"CheckNodeCondition", "TaintToleration"},
    {"CheckNodeMemoryPressure", "TaintToleration"},
    {"CheckNodeDiskPressure", "TaintToleration"},
    {"CheckNodePIDPressure", "TaintToleration"},
    {"NoDiskConflict", UNSIMULATED},
    {"NoVolumeZoneConflict", UNSIMULATED},
    {"CheckVolumeBinding", UNSIMULATED},
    {"MaxEBSVolumeCount", UNSIMULATED},
    {"MaxGCEPDVolumeCount", UNSIMULATED},
    {"MaxAzureDiskVolumeCount", UNSIMULATED},
    {"MaxCinderVolumeCount", UNSIMULATED},
    {"MaxCSIVolumeCountPred", UNSIMULATED},
    {"CheckNodeLabelPresence", UNSIMULATED},
    {"CheckServiceAffinity", UNSIMULATED},
    {NULL, NULL},
};

/* The first three are in the order of ScoringStrategy. */
static const Translation priorities[] = {
    {"LeastRequestedPriority", "NodeResourcesFit"},
    {"MostRequestedPriority", "NodeResourcesFit"},
    {"RequestedToCapacityRatioPriority", "NodeResourcesFit"},
    {"BalancedResourceAllocation", "NodeResourcesBalancedAllocation"},
    {"NodeAffinityPriority", "NodeAffinity"},
    {"TaintTolerationPriority", "TaintToleration"},
    {"InterPodAffinityPriority", "InterPodAffinity"},
    {"ImageLocalityPriority", "ImageLocality"},
    {"EvenPodsSpreadPriority", "PodTopologySpread"},
    {"SelectorSpreadPriority", "SelectorSpread"},
    {"ServiceSpreadingPriority", "SelectorSpread"},
    {"EqualPriority", ""},
    {"NodePreferAvoidPodsPriority", UNSIMULATED},
    {"ResourceLimitsPriority", UNSIMULATED},
    {NULL, NULL},
};

static void report_unknown(Decoder *decoder, Value *entry, const Translation *table, Sym name)
{
    g_autoptr(GString) known = g_string_new(table->name);
    for (const Translation *row = table + 1; row->name; row++)
        g_string_append_printf(known, " %s", row->name);
    field_error(decoder, entry, "name", "unknown %s \"%s\"%s",
                table == predicates ? "predicate" : "priority", name,
                suggestion(decoder, name, known->str));
}

/* NULL for an entry that is wrong or not simulated, which has been reported. An entry with an
 * argument may have any name. */
static const Translation *translate(Decoder *decoder, Value *entry, const Translation *table)
{
    Sym name = field_required_sym(decoder, entry, "name");
    Value *argument = field_map(decoder, entry, "argument");
    if (!name)
        return NULL;
    if (table == priorities && field_any(argument, "requestedToCapacityRatioArguments"))
        return &priorities[SCORING_RATIO];
    const Translation *row = table;
    while (row->name && strcmp(row->name, name) != 0)
        row++;
    if (row->plugins)
        return row;
    if (row->name || (argument && argument->length))
        field_warn(decoder, name, entry, "name", "%s is not simulated", name);
    else
        report_unknown(decoder, entry, table, name);
    return NULL;
}

/* Gives the weight to those of berth's plugins that `names` lists. */
static void mark_plugins(PluginInfos plugins, const char *names, int64_t weight, int64_t *weights)
{
    g_auto(GStrv) wanted = g_strsplit(names, " ", -1);
    for (size_t i = 0; i < plugins.count; i++)
        if (g_strv_contains((const char *const *)wanted, plugins.at[i].name))
            weights[i] = weight;
}

/* Whatever their order in the list, predicates run in a fixed one. */
static void read_predicates(Decoder *decoder, Value *list, Profile *profile)
{
    PluginInfos plugins = decoder->plugins;
    int64_t *chosen = SCRATCH_NEW(decoder, int64_t, plugins.count);
    mark_plugins(plugins, "NodeUnschedulable TaintToleration", 1, chosen);
    VALUE_FOR_EACH (entry, list) {
        if (!field_map(decoder, entry, NULL))
            continue;
        const Translation *row = translate(decoder, entry, predicates);
        if (row)
            mark_plugins(plugins, row->plugins, 1, chosen);
        fields_known(decoder, entry, "name argument");
    }
    Sym *filters = g_newa(Sym, plugins.count);
    size_t count = 0;
    for (size_t i = 0; i < plugins.count; i++)
        if (chosen[i])
            filters[count++] = pool_sym(decoder->pool, plugins.at[i].name);
    profile->filters = (Syms)LIST_SHARE(decoder->pool, filters, count);
}

static void read_ratio_arguments(Decoder *decoder, Value *entry, FitScoring *fit)
{
    Value *arguments = field_map(decoder, field_map(decoder, entry, "argument"),
                                 "requestedToCapacityRatioArguments");
    if (arguments) {
        read_ratio_shape(decoder, arguments, fit);
        read_resource_weights(decoder, arguments, 100, &fit->resources);
        fields_known(decoder, arguments, "shape resources");
        return;
    }
    const RatioPoint prefer_empty[] = {{0, 100}, {100, 0}};
    fit->ratio.at = POOL_SHARE(decoder->pool, &prefer_empty);
    fit->ratio.count = G_N_ELEMENTS(prefer_empty);
}

/* A profile has one strategy. Returns whether this entry's is now the one: the heaviest is. */
static bool read_strategy(Decoder *decoder, Value *entry, ScoringStrategy strategy, int64_t weight,
                          int64_t *heaviest, FitScoring *fit)
{
    FitScoring read = profile_default(decoder->pool, decoder->plugins).fit;
    read.strategy = strategy;
    if (strategy == SCORING_RATIO)
        read_ratio_arguments(decoder, entry, &read);
    if (*heaviest)
        field_warn(decoder, NULL, entry, "name",
                   "several priorities score requested resources; only the heaviest is simulated");
    if (weight <= *heaviest)
        return false;
    *heaviest = weight;
    *fit = read;
    return true;
}

static void read_priorities(Decoder *decoder, Value *list, Profile *profile)
{
    PluginInfos plugins = decoder->plugins;
    int64_t *weights = SCRATCH_NEW(decoder, int64_t, plugins.count);
    int64_t heaviest = 0;
    VALUE_FOR_EACH (entry, list) {
        if (!field_map(decoder, entry, NULL))
            continue;
        const Translation *row = translate(decoder, entry, priorities);
        field_require(decoder, entry, "weight");
        int64_t weight = field_integer(decoder, entry, "weight", 1, INT32_MAX, 1);
        if (row &&
            (row > &priorities[SCORING_RATIO] ||
             read_strategy(decoder, entry, row - priorities, weight, &heaviest, &profile->fit)))
            mark_plugins(plugins, row->plugins, weight, weights);
        fields_known(decoder, entry, "name weight argument");
    }
    Weighted *scores = g_newa(Weighted, plugins.count);
    size_t count = 0;
    for (size_t i = 0; i < plugins.count; i++)
        if (weights[i])
            scores[count++] = (Weighted){pool_sym(decoder->pool, plugins.at[i].name), weights[i]};
    profile->scores = (Weights)LIST_SHARE(decoder->pool, scores, count);
}

const void *decode_scheduler_policy(Decoder *decoder, Value *document, Object *object G_GNUC_UNUSED)
{
    Profile profile = profile_default(decoder->pool, decoder->plugins);
    Value *list = field_list(decoder, document, "predicates");
    if (list)
        read_predicates(decoder, list, &profile);
    list = field_list(decoder, document, "priorities");
    if (list)
        read_priorities(decoder, list, &profile);
    /* In this form 0 cannot be told from absent. */
    int64_t weight = field_integer(decoder, document, "hardPodAffinitySymmetricWeight", 0, 100, 0);
    profile.hard_affinity_weight = MAX(weight, 1);
    const SchedulerConfig *config =
        settings_with_extenders(decoder, document, FORM_POLICY, &profile, 1);
    fields_known(decoder, document,
                 "apiVersion kind metadata predicates priorities extenders "
                 "hardPodAffinitySymmetricWeight alwaysCheckAllPredicates");
    return config;
}
