/* listing.h - what every report reads off the fleet. Lists are sorted by name, then cluster. */
#ifndef BERTH_REPORT_LISTING_H
#define BERTH_REPORT_LISTING_H
#include "engine/engine.h"

GPtrArray *list_bindings(const Engine *engine);           /* Binding */
GPtrArray *list_pods(const Engine *engine);               /* Pod; reserved room is no pod */
Texts list_victims(const Binding *binding, Arena *arena); /* planned, and not yet evicted */

/* The node that a pod holds room on or ended on, or NULL. */
const Node *pod_shown_node(const Pod *pod);

size_t count_bindings_and_pods(const Engine *engine);
size_t count_failed_expectations(const Engine *engine);

/* Of a ResourceCost's figures. */
static inline double unit_hours(double unit_seconds)
{
    return unit_seconds / 3600;
}
#endif
