/* placement_rules.h - the inside of a placement: which clusters, how many, and in what ratio. */
#ifndef BERTH_MODEL_PLACEMENT_RULES_H
#define BERTH_MODEL_PLACEMENT_RULES_H
#include "model/cluster.h"

typedef enum {
    SPREAD_BY_CLUSTER,
    SPREAD_BY_REGION,
    SPREAD_BY_ZONE,
    SPREAD_BY_PROVIDER,
    SPREAD_BY_NO_FIELD, /* spreadByLabel, which Karmada accepts and does nothing with */
} SpreadField;

BEGIN_SHARED
/* All its parts must match. */
typedef struct {
    const Selector *labels; /* NULL: any */
    Requirements fields;    /* on provider, region and zone */
    Syms names;             /* none: any */
    Syms excluded;
} ClusterAffinity;

/* One of clusterAffinities, or of its overflowAffinities. */
typedef struct AffinityTerm AffinityTerm;
typedef LIST(AffinityTerm) AffinityTerms;
struct AffinityTerm {
    Sym name;
    const ClusterAffinity *affinity;
    AffinityTerms overflow;
};

typedef struct {
    Sym label;
    int64_t field;       /* SpreadField */
    int32_t least, most; /* minGroups and maxGroups */
} SpreadRule;
typedef LIST(SpreadRule) SpreadRules;

typedef struct {
    const ClusterAffinity *target;
    int64_t weight;
} StaticWeight;
typedef LIST(StaticWeight) StaticWeights;

struct PlacementRules {
    const ClusterAffinity *affinity; /* NULL if there is none, or there are terms */
    AffinityTerms terms;
    SpreadRules spread;
    StaticWeights weights;
};
END_SHARED

/* NULL matches every cluster. */
bool cluster_affinity_matches(const ClusterAffinity *affinity, const Cluster *cluster);

const AffinityTerm *affinity_terms_find(AffinityTerms terms, Sym name); /* or NULL */

/* 0 if the term itself matches, i if its i-th overflow affinity is the first that does, else -1. */
int32_t affinity_term_tier(const AffinityTerm *term, const Cluster *cluster);

const char *spread_field_name(SpreadField field);                          /* NULL for no field */
const SpreadRule *spread_rules_find(SpreadRules rules, SpreadField field); /* or NULL */

/* The greatest of the weights whose target matches; 0 if none does. */
int64_t static_weight_of(StaticWeights weights, const Cluster *cluster);
#endif
