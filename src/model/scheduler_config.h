/* scheduler_config.h - a member's scheduler settings, from a KubeSchedulerConfiguration or the
 * older Policy. Everything is resolved: defaults are filled in and plugins are in running order. */
#ifndef BERTH_MODEL_SCHEDULER_CONFIG_H
#define BERTH_MODEL_SCHEDULER_CONFIG_H
#include "model/shape.h"

typedef enum { SCORING_LEAST, SCORING_MOST, SCORING_RATIO } ScoringStrategy;

typedef struct {
    Sym name; /* a plugin's or a resource's */
    int64_t weight;
} Weighted;
typedef LIST(Weighted) Weights;

typedef struct {
    int64_t utilization, score; /* both 0 to 100 */
} RatioPoint;

typedef struct {
    ScoringStrategy strategy;
    Weights resources;
    LIST(RatioPoint) ratio;
} FitScoring;

typedef struct {
    Sym name;
    Syms filters;
    Weights scores;
    bool preempts;       /* DefaultPreemption is on */
    bool reports_claims; /* DynamicResources' postFilter is on, and adds its words to a message */

    FitScoring fit;
    Syms ignored_resources, ignored_resource_groups;
    Weights balanced_resources;
    NodeAffinity added_affinity;
    bool listed_spread; /* defaultingType: List */
    SpreadConstraints default_spread;
    int32_t hard_affinity_weight;
    bool ignores_preferred_terms_of_existing_pods;
} Profile;

typedef struct {
    Sym url_prefix, filter_verb, prioritize_verb;
    Syms managed_resources;
    int64_t weight;
    Time timeout;
    bool node_cache_capable, ignorable;
} Extender;
typedef LIST(Extender) Extenders;

typedef struct {
    LIST(Profile) profiles;
    Extenders extenders;
} SchedulerConfig;

/* What the manifest reader must know of a node plugin; the registry supplies it. */
typedef struct {
    const char *name;
    bool filters, scores;
    bool by_default;
    int default_weight;
} PluginInfo;
typedef LIST(PluginInfo) PluginInfos; /* in the default order of filtering */

Profile profile_default(Pool *pool, PluginInfos plugins);

/* Copies the profiles; the extenders are in the pool already. */
const SchedulerConfig *scheduler_config_new(Pool *pool, const Profile *profiles, size_t count,
                                            Extenders extenders);
const SchedulerConfig *scheduler_config_default(Pool *pool, PluginInfos plugins);
/* Whether the default profile stands in for that scheduler, as it does for Volcano unless that has
 * a profile. NULL is the default configuration. */
bool scheduler_config_stands_in(const SchedulerConfig *config, Sym name);
const Profile *scheduler_config_profile(const SchedulerConfig *config, Sym name); /* or NULL */
#endif
