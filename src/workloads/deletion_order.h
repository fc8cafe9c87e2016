/* deletion_order.h - which of its pods an owner deletes first. */
#ifndef BERTH_WORKLOADS_DELETION_ORDER_H
#define BERTH_WORKLOADS_DELETION_ORDER_H
#include "state/work.h"

typedef enum {
    PODS_ALL,
    PODS_UPDATED,
    PODS_OF_OLD_REPLICA_SET,
    PODS_OUTDATED_AVAILABLE,
    PODS_OUTDATED_UNAVAILABLE,
} PodChoice;

/* Some of the active pods of one pod set. */
typedef struct {
    unsigned set;
    PodChoice choice;
    Sym hash; /* of the old ReplicaSet */
} PodFilter;

bool pod_filter_matches(PodFilter filter, const Pod *pod);

/* An active pod that might be deleted. */
typedef struct {
    Pod *pod;
    int32_t crowd; /* its owner's running pods on its node */
} Deletable;

typedef enum { DELETE_BY_READINESS, DELETE_BY_READINESS_AND_INDEX, DELETE_BY_INDEX } DeletionRule;

DeletionRule deletion_rule_of(const Work *work);
int deletion_order(const void *left, const void *right); /* of Deletable: first to go first */
#endif
