/* limits.h - how deep and how large one object, a fleet and an instant may be. */
#ifndef BERTH_DOCUMENT_LIMITS_H
#define BERTH_DOCUMENT_LIMITS_H

enum { NESTING_LIMIT = 256, OBJECT_SIZE_LIMIT = 16 << 20, SCENARIO_SIZE_LIMIT = 256 << 20 };
enum { MOST_NODES = 5000000, MOST_PODS = 20000000 };
enum { MOST_ROUNDS = 100000 }; /* of one workload at one instant */

#define NESTING_LIMIT_MESSAGE "nesting is deeper than the limit of 256 levels"
#define ROUNDS_LIMIT_MESSAGE "more than the limit of 100,000 times at one instant"
#define INSTANT_PODS_LIMIT_MESSAGE "over the limit of 20 million at one instant"
#define OBJECT_SIZE_LIMIT_MESSAGE                                                                  \
    "one object, with its aliases expanded, is larger than the limit of 16 MiB"
#define SCENARIO_SIZE_LIMIT_MESSAGE "the Scenario is larger than the limit of 256 MiB"
#endif
