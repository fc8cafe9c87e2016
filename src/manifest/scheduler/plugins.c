/* plugins.c - a profile's plugin sets, resolved as kube-scheduler 1.34 resolves them.
 *
 * `multiPoint` is merged into the default plugins. Each extension point then runs, in this order:
 * the plugins that it enables and multiPoint has too, the rest of multiPoint, and its own others.
 */
#include "manifest/scheduler/settings.h"

#include <string.h>

#define POINT_NAMES                                                                                \
    "preEnqueue queueSort preFilter filter postFilter preScore score reserve permit preBind bind " \
    "postBind"

/* Bits, in the order of POINT_NAMES. */
typedef enum {
    PRE_ENQUEUE = 1 << 0,
    QUEUE_SORT = 1 << 1,
    PRE_FILTER = 1 << 2,
    FILTER = 1 << 3,
    POST_FILTER = 1 << 4,
    PRE_SCORE = 1 << 5,
    SCORE = 1 << 6,
    RESERVE = 1 << 7,
    PRE_BIND = 1 << 9,
    BIND = 1 << 10,
    FILTERING = PRE_FILTER | FILTER,
    SCORING = PRE_SCORE | SCORE,
} Point;

/* kube-scheduler's plugins that are not in berth's registry. The last four left it in 1.32. */
static const struct {
    const char *name;
    unsigned points;
    bool by_default;
} other_plugins[] = {
    {"SchedulingGates", PRE_ENQUEUE, true},
    {"PrioritySort", QUEUE_SORT, true},
    {"VolumeRestrictions", FILTERING, true},
    {"NodeVolumeLimits", FILTERING, true},
    {"VolumeBinding", FILTERING | SCORING | RESERVE | PRE_BIND, true},
    {"VolumeZone", FILTERING, true},
    {"DynamicResources", PRE_ENQUEUE | FILTERING | POST_FILTER | RESERVE | PRE_BIND, true},
    {"DefaultPreemption", PRE_ENQUEUE | POST_FILTER, true},
    {"DefaultBinder", BIND, true},
    {"EBSLimits", FILTERING, false},
    {"GCEPDLimits", FILTERING, false},
    {"AzureDiskLimits", FILTERING, false},
    {"CinderLimits", FILTERING, false},
};

/* Plugins that fail in kube-scheduler unless their preparing step has run. */
static const char *const need_pre_filter[] = {"NodePorts", "NodeResourcesFit", "PodTopologySpread",
                                              "InterPodAffinity", NULL};
static const char *const need_pre_score[] = {"TaintToleration", "PodTopologySpread",
                                             "InterPodAffinity", "SelectorSpread", NULL};

typedef struct {
    Sym name;
    unsigned points;
    int64_t weight;
    bool by_default, simulated;
} Plugin;

typedef struct {
    GArray *enabled, *disabled; /* Plugin */
    bool disables_all;
} PluginSet;

static void plugin_set_clear(PluginSet *set)
{
    g_array_unref(set->enabled);
    g_array_unref(set->disabled);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PluginSet, plugin_set_clear)

static GArray *plugins_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Plugin));
}

static const Plugin *plugin_at(const GArray *plugins, size_t index)
{
    return &g_array_index(plugins, Plugin, index);
}

static const Plugin *plugins_find(const GArray *plugins, const char *name)
{
    for (size_t i = 0; i < plugins->len; i++)
        if (!strcmp(plugin_at(plugins, i)->name, name))
            return plugin_at(plugins, i);
    return NULL;
}

static GArray *all_plugins(Decoder *decoder)
{
    GArray *all = plugins_new();
    FOR_EACH (info, decoder->plugins) {
        Plugin plugin = {pool_sym(decoder->pool, info->name),
                         (info->filters ? FILTERING : 0) | (info->scores ? SCORING : 0),
                         info->default_weight, info->by_default, true};
        g_array_append_val(all, plugin);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(other_plugins); i++) {
        Plugin plugin = {other_plugins[i].name, other_plugins[i].points, 1,
                         other_plugins[i].by_default, false};
        g_array_append_val(all, plugin);
    }
    return all;
}

static const char *suggest_plugin(Decoder *decoder, const GArray *all, Sym name)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < all->len; i++)
        g_string_append_printf(known, "%s%s", i ? " " : "", plugin_at(all, i)->name);
    return suggestion(decoder, name, known->str);
}

bool plugin_known_or_warn(Decoder *decoder, Value *entry, Sym name)
{
    g_autoptr(GArray) all = all_plugins(decoder);
    if (plugins_find(all, name))
        return true;
    field_warn(decoder, name, entry, "name", "there is no plugin \"%s\", so this has no effect%s",
               name, suggest_plugin(decoder, all, name));
    return false;
}

static void read_enabled(Decoder *decoder, Value *entry, const GArray *all, unsigned points,
                         GArray *enabled)
{
    Sym name = field_required_sym(decoder, entry, "name");
    int64_t weight = field_integer(decoder, entry, "weight", 0, INT32_MAX, 0);
    fields_known(decoder, entry, "name weight");
    if (!name)
        return;
    const Plugin *known = plugins_find(all, name);
    if (!known) {
        field_error(decoder, entry, "name", "unknown plugin \"%s\"%s", name,
                    suggest_plugin(decoder, all, name));
    } else if (!(known->points & points)) {
        field_error(decoder, entry, "name", "plugin \"%s\" does not extend this point", name);
    } else if (plugins_find(enabled, name)) {
        field_error(decoder, entry, "name", "plugin \"%s\" is enabled twice", name);
    } else {
        Plugin plugin = *known;
        plugin.weight = MAX(weight, 1);
        g_array_append_val(enabled, plugin);
    }
}

static void read_disabled(Decoder *decoder, Value *entry, const GArray *all, PluginSet *set)
{
    Sym name = field_required_sym(decoder, entry, "name");
    field_any(entry, "weight");
    fields_known(decoder, entry, "name weight");
    if (!g_strcmp0(name, "*"))
        set->disables_all = true;
    else if (name && plugin_known_or_warn(decoder, entry, name) &&
             !plugins_find(set->disabled, name))
        g_array_append_vals(set->disabled, plugins_find(all, name), 1);
}

static PluginSet read_set(Decoder *decoder, Value *map, const GArray *all, unsigned points)
{
    PluginSet set = {plugins_new(), plugins_new(), false};
    Value *enabled = field_list(decoder, map, "enabled");
    Value *disabled = field_list(decoder, map, "disabled");
    VALUE_FOR_EACH (entry, enabled)
        if (field_map(decoder, entry, NULL))
            read_enabled(decoder, entry, all, points, set.enabled);
    VALUE_FOR_EACH (entry, disabled)
        if (field_map(decoder, entry, NULL))
            read_disabled(decoder, entry, all, &set);
    fields_known(decoder, map, "enabled disabled");
    return set;
}

static bool set_disables(const PluginSet *set, Sym name)
{
    return set->disables_all || plugins_find(set->disabled, name);
}

static void append_missing(GArray *plugins, const GArray *more)
{
    for (size_t i = 0; i < more->len; i++)
        if (!plugins_find(plugins, plugin_at(more, i)->name))
            g_array_append_vals(plugins, plugin_at(more, i), 1);
}

/* As in mergePluginSet, a default plugin that is enabled again keeps its place and takes the new
 * weight. */
static GArray *read_multi_point(Decoder *decoder, Value *map, const GArray *all)
{
    g_auto(PluginSet) set = read_set(decoder, map, all, ~0U);
    GArray *merged = plugins_new();
    for (size_t i = 0; i < all->len; i++) {
        const Plugin *plugin = plugin_at(all, i);
        const Plugin *again = plugins_find(set.enabled, plugin->name);
        if (plugin->by_default && !set_disables(&set, plugin->name))
            g_array_append_vals(merged, again ? again : plugin, 1);
    }
    append_missing(merged, set.enabled);
    return merged;
}

/* This follows expandMultiPointPlugins. */
static GArray *resolve_point(const PluginSet *set, const GArray *multi_point, Point point)
{
    GArray *running = plugins_new();
    g_autoptr(GArray) inherited = plugins_new();
    for (size_t i = 0; i < multi_point->len; i++) {
        const Plugin *plugin = plugin_at(multi_point, i);
        if ((plugin->points & point) && !set_disables(set, plugin->name))
            g_array_append_vals(inherited, plugin, 1);
    }
    for (size_t i = 0; i < set->enabled->len; i++)
        if (plugins_find(inherited, plugin_at(set->enabled, i)->name))
            g_array_append_vals(running, plugin_at(set->enabled, i), 1);
    append_missing(running, inherited);
    append_missing(running, set->enabled);
    return running;
}

/* The plugins that run at each point, in the order of POINT_NAMES. */
static GPtrArray *resolve_points(Decoder *decoder, Value *plugins)
{
    g_autoptr(GArray) all = all_plugins(decoder);
    g_autoptr(GArray) multi_point =
        read_multi_point(decoder, field_map(decoder, plugins, "multiPoint"), all);
    g_auto(GStrv) names = g_strsplit(POINT_NAMES, " ", -1);
    GPtrArray *points = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (unsigned i = 0; names[i]; i++) {
        g_auto(PluginSet) set =
            read_set(decoder, field_map(decoder, plugins, names[i]), all, 1U << i);
        g_ptr_array_add(points, resolve_point(&set, multi_point, 1U << i));
    }
    fields_known(decoder, plugins, "multiPoint " POINT_NAMES);
    return points;
}

static const GArray *running_at(const GPtrArray *points, Point point)
{
    return points->pdata[g_bit_nth_lsf(point, -1)];
}

static void warn_of_unprepared(Decoder *decoder, Value *plugins, const char *key,
                               const char *const *needy, const GArray *prepared,
                               const GArray *running)
{
    for (; *needy; needy++)
        if (plugins_find(running, *needy) && !plugins_find(prepared, *needy))
            field_warn(decoder, NULL, plugins, key,
                       "%s runs without this step, which fails in kube-scheduler; berth runs both",
                       *needy);
}

static void check_points(Decoder *decoder, Value *plugins, const GPtrArray *points)
{
    if (!running_at(points, QUEUE_SORT)->len)
        field_error(decoder, plugins, "queueSort", "no queue sort plugin is enabled");
    if (!running_at(points, BIND)->len)
        field_error(decoder, plugins, "bind", "at least one bind plugin is needed");
    if (!plugins_find(running_at(points, PRE_ENQUEUE), "SchedulingGates"))
        field_warn(decoder, NULL, plugins, "preEnqueue",
                   "turning SchedulingGates off is not simulated: gated pods still wait");
    warn_of_unprepared(decoder, plugins, "preFilter", need_pre_filter,
                       running_at(points, PRE_FILTER), running_at(points, FILTER));
    warn_of_unprepared(decoder, plugins, "preScore", need_pre_score, running_at(points, PRE_SCORE),
                       running_at(points, SCORE));
}

static Syms share_filters(Pool *pool, const GArray *running)
{
    Sym *names = g_newa(Sym, running->len);
    size_t count = 0;
    for (size_t i = 0; i < running->len; i++)
        if (plugin_at(running, i)->simulated)
            names[count++] = plugin_at(running, i)->name;
    return (Syms)LIST_SHARE(pool, names, count);
}

static Weights share_scores(Pool *pool, const GArray *running)
{
    Weighted *scores = g_newa(Weighted, running->len);
    size_t count = 0;
    for (size_t i = 0; i < running->len; i++) {
        const Plugin *plugin = plugin_at(running, i);
        if (plugin->simulated)
            scores[count++] = (Weighted){plugin->name, plugin->weight};
    }
    return (Weights)LIST_SHARE(pool, scores, count);
}

void read_plugin_sets(Decoder *decoder, Value *plugins, Profile *profile)
{
    g_autoptr(GPtrArray) points = resolve_points(decoder, plugins);
    check_points(decoder, plugins, points);
    profile->filters = share_filters(decoder->pool, running_at(points, FILTER));
    profile->scores = share_scores(decoder->pool, running_at(points, SCORE));
    profile->preempts = plugins_find(running_at(points, POST_FILTER), "DefaultPreemption");
    profile->reports_claims = plugins_find(running_at(points, POST_FILTER), "DynamicResources");
}
