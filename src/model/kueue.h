/* kueue.h - the specs of Kueue's kinds. */
#ifndef BERTH_MODEL_KUEUE_H
#define BERTH_MODEL_KUEUE_H
#include "model/shape.h"

typedef enum { STOP_NONE, STOP_HOLD, STOP_HOLD_AND_DRAIN } StopPolicy;

typedef struct QuotaSpec QuotaSpec; /* of a ClusterQueue or a Cohort */

BEGIN_SHARED
typedef struct {
    Labels node_labels;
    Taints node_taints;
    Tolerations tolerations;
} ResourceFlavor;

typedef struct {
    Sym cluster_queue;
    int64_t stop_policy;
} LocalQueue;

typedef struct {
    int64_t defers; /* preemptionPolicy: AfterCheckPassedOrOnDemand */
} AdmissionCheck;
END_SHARED
#endif
