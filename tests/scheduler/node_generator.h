/* node_generator.h - generates nodes, pods and scheduler settings from a seed, as manifests that
 * are then decoded. */
#ifndef BERTH_TESTS_SCHEDULER_NODE_GENERATOR_H
#define BERTH_TESTS_SCHEDULER_NODE_GENERATOR_H
#include "model/kubernetes.h"
#include "scheduler/fleet_fixture.h"
#include "util/random.h"

/* Bits for the features that generated objects may use besides cpu and memory. */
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
    TOPIC_NESTED = 1 << 9, /* every pod spreads by zone and by host, and counts itself */
    TOPIC_MANY_PRIORITIES = 1 << 10,
    TOPIC_TURNOVER = 1 << 11, /* of a history: nodes join, change and leave all the time */
} Topic;

typedef struct {
    TestFleet *fleet;
    Random random;
    unsigned topics;
} Generator;

/* From 0 to `count` - 1. */
static inline int generate_below(Generator *generator, size_t count)
{
    return (int)random_between(&generator->random, 0, (int64_t)count - 1);
}

static inline bool generate_chance(Generator *generator, int percent)
{
    return generate_below(generator, 100) < percent;
}

const Object *generate_node(Generator *generator, const char *name);
const Shape *generate_shape(Generator *generator);
const Object *generate_budget(Generator *generator);
const SchedulerConfig *generate_settings(Generator *generator);
const Object *generate_team(Generator *generator); /* a Namespace */
const Object *generate_service(Generator *generator);
#endif
