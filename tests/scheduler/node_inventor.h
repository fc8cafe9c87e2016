/* node_inventor.h - seeded nodes, pods and scheduler settings, written as manifests and decoded. */
#ifndef BERTH_TESTS_SCHEDULER_NODE_INVENTOR_H
#define BERTH_TESTS_SCHEDULER_NODE_INVENTOR_H
#include "model/kubernetes.h"
#include "scheduler/fleet_fixture.h"
#include "util/random.h"

/* What the inventions may use besides cpu and memory. Bits. */
typedef enum {
    TOPIC_RESOURCES = 1 << 0, /* storage, devices, init containers */
    TOPIC_EXTREMES = 1 << 1,  /* amounts too large for a double, and weights for a penalty */
    TOPIC_NODE_RULES = 1 << 2,
    TOPIC_IMAGES = 1 << 3,
    TOPIC_PORTS = 1 << 4,
    TOPIC_SPREAD = 1 << 5,
    TOPIC_AFFINITY = 1 << 6,
    TOPIC_PRIORITIES = 1 << 7,
    TOPIC_PROFILES = 1 << 8,
    TOPICS_ALL = (1 << 9) - 1,
} Topic;

typedef struct {
    TestFleet *fleet;
    Random random;
    unsigned topics;
} Inventor;

/* From 0 to `count` - 1. */
static inline int invent_below(Inventor *inventor, size_t count)
{
    return (int)random_between(&inventor->random, 0, (int64_t)count - 1);
}

static inline bool invent_chance(Inventor *inventor, int percent)
{
    return invent_below(inventor, 100) < percent;
}

const Object *invent_node(Inventor *inventor, const char *name);
const Shape *invent_shape(Inventor *inventor);
const Object *invent_budget(Inventor *inventor);
ClusterCatalog invent_catalog(Inventor *inventor);
#endif
