#include "model/scheduler_config.h"

static Weights cpu_and_memory(Pool *pool)
{
    const Weighted resources[] = {{SYM_CPU, 1}, {SYM_MEMORY, 1}};
    return (Weights)LIST_SHARE(pool, resources, G_N_ELEMENTS(resources));
}

Profile profile_default(Pool *pool, PluginInfos plugins)
{
    Sym *filters = g_newa(Sym, plugins.count);
    Weighted *scores = g_newa(Weighted, plugins.count);
    size_t filter_count = 0, score_count = 0;
    FOR_EACH (plugin, plugins) {
        Sym name = pool_sym(pool, plugin->name);
        if (plugin->by_default && plugin->filters)
            filters[filter_count++] = name;
        if (plugin->by_default && plugin->scores)
            scores[score_count++] = (Weighted){name, plugin->default_weight};
    }
    return (Profile){
        .name = SYM_DEFAULT_SCHEDULER,
        .filters = LIST_SHARE(pool, filters, filter_count),
        .scores = LIST_SHARE(pool, scores, score_count),
        .preempts = true,
        .reports_claims = true,
        .fit = {.strategy = SCORING_LEAST, .resources = cpu_and_memory(pool)},
        .balanced_resources = cpu_and_memory(pool),
        .hard_affinity_weight = 1,
    };
}

const SchedulerConfig *scheduler_config_new(Pool *pool, const Profile *profiles, size_t count,
                                            Extenders extenders)
{
    SchedulerConfig *config = ARENA_NEW(pool_arena(pool), SchedulerConfig, 1);
    config->profiles.at = arena_copy(pool_arena(pool), profiles, sizeof *profiles * count);
    config->profiles.count = count;
    config->extenders = extenders;
    return config;
}

const SchedulerConfig *scheduler_config_default(Pool *pool, PluginInfos plugins)
{
    Profile profile = profile_default(pool, plugins);
    return scheduler_config_new(pool, &profile, 1, (Extenders){0});
}

static const Profile *profile_named(const SchedulerConfig *config, Sym name)
{
    FOR_EACH (profile, config->profiles)
        if (profile->name == name)
            return profile;
    return NULL;
}

bool scheduler_config_stands_in(const SchedulerConfig *config, Sym name)
{
    return g_strcmp0(name, "volcano") == 0 && !(config && profile_named(config, name));
}

const Profile *scheduler_config_profile(const SchedulerConfig *config, Sym name)
{
    const Profile *own = profile_named(config, name);
    return !own && scheduler_config_stands_in(config, name)
               ? profile_named(config, SYM_DEFAULT_SCHEDULER)
               : own;
}
