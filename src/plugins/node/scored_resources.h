/* scored_resources.h - the resources that NodeResourcesFit and BalancedAllocation score by. */
#ifndef BERTH_PLUGINS_NODE_SCORED_RESOURCES_H
#define BERTH_PLUGINS_NODE_SCORED_RESOURCES_H
#include "scheduler/node/plugin.h"

typedef struct {
    StockKey key;
    int64_t weight, request;
} ScoredResource;
typedef LIST(ScoredResource) ScoredResources;

/* `pods` never counts, nor does an extended resource that the pod does not ask for. */
static inline bool resource_is_scored(Sym name, int64_t request)
{
    size_t place = common_stock(name);
    return place == COMMON_STOCKS ? request > 0 : place != STOCK_PODS;
}

static inline ScoredResources scored_resources(PodInfo *pod_info, Weights listed, Amounts requests)
{
    ScoredResource *resources = POD_INFO_NEW(pod_info, ScoredResource, listed.count);
    size_t count = 0;
    FOR_EACH (each, listed) {
        int64_t request = amounts_get(requests, each->name);
        if (resource_is_scored(each->name, request))
            resources[count++] = (ScoredResource){stock_key(each->name), each->weight, request};
    }
    return (ScoredResources){resources, count};
}
#endif
