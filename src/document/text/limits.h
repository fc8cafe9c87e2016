/* limits.h - how deep and how large one document may be. */
#ifndef BERTH_DOCUMENT_TEXT_LIMITS_H
#define BERTH_DOCUMENT_TEXT_LIMITS_H

enum { NESTING_LIMIT = 256, OBJECT_SIZE_LIMIT = 16 << 20, SCENARIO_SIZE_LIMIT = 256 << 20 };

#define NESTING_LIMIT_MESSAGE "nesting is deeper than the limit of 256 levels"
#define OBJECT_SIZE_LIMIT_MESSAGE                                                                  \
    "one object, with its aliases expanded, is larger than the limit of 16 MiB"
#define SCENARIO_SIZE_LIMIT_MESSAGE "the Scenario is larger than the limit of 256 MiB"
#endif
