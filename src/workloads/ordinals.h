/* ordinals.h - a StatefulSet's pods by ordinal. Each answer takes a logarithmic time. Those of a
 * LeaderWorkerSet are numbered through, group after group and within each set after set. */
#ifndef BERTH_WORKLOADS_ORDINALS_H
#define BERTH_WORKLOADS_ORDINALS_H
#include "state/work.h"

typedef struct Ordinals Ordinals;

typedef struct {
    int64_t from, to; /* `to` is not in it */
} OrdinalRange;

#define ALL_ORDINALS ((OrdinalRange){0, (int64_t)UINT32_MAX + 1})

typedef enum {
    /* Of pods. */
    ORDINAL_PODS,
    ORDINAL_ACTIVE_PODS,
    ORDINAL_UNAVAILABLE_PODS,
    ORDINAL_OUTDATED_PODS, /* that are active */
    /* Of ordinals, each by its newest pod. Only a dump can give it several. */
    ORDINAL_TAKEN,
    ORDINAL_AVAILABLE,
    ORDINAL_UP_TO_DATE, /* available, and not outdated */
    ORDINAL_AMISS,      /* taken, and not up to date */
    ORDINAL_TRAITS
} OrdinalTrait;

/* It follows the work's pods as they change. */
const Ordinals *ordinals_of(const Work *work);

/* Of a LeaderWorkerSet: where a group is, and where the pods of one of its sets are. */
OrdinalRange ordinals_of_group(SetCounts layout, int64_t group);
OrdinalRange ordinals_of_group_set(SetCounts layout, int64_t group, unsigned set);

int32_t ordinals_count(const Ordinals *ordinals, OrdinalTrait trait, OrdinalRange range);
const GSList *ordinals_pods(const Ordinals *ordinals, int64_t ordinal); /* newest first */

/* These take a trait of ordinals, and give -1 if the range has no such one. */
int64_t ordinals_first_without(const Ordinals *ordinals, OrdinalTrait trait, OrdinalRange range);
int64_t ordinals_last_without(const Ordinals *ordinals, OrdinalTrait trait, OrdinalRange range);
int64_t ordinals_last_with(const Ordinals *ordinals, OrdinalTrait trait, OrdinalRange range);
#endif
