/* autoscaling.h - one sync of a HorizontalPodAutoscaler, from numbers to numbers. It follows
 * reconcileAutoscaler and the replica calculator in kube-controller-manager. */
#ifndef BERTH_CONTROLLERS_AUTOSCALING_H
#define BERTH_CONTROLLERS_AUTOSCALING_H
#include "model/autoscaler.h"

/* The target as a sync finds it. Cpu is in thousandths. */
typedef struct {
    int32_t replicas;
    int32_t copies; /* how many members have all of them */
    int32_t ready, unready;
    int64_t used;    /* by the ready pods together; -1 if it is not known */
    int64_t request; /* of one pod; 0 if a container has none */
    bool is_shared;  /* with another autoscaler */
} ScaleTarget;

/* The status after the sync; its `sync_at` is when the outcome may next change if the target does
 * not. Syncs that were skipped since the last are taken to have gone as that did. */
AutoscalerStatus autoscaler_sync(Pool *pool, const AutoscalerSpec *spec, AutoscalerStatus last,
                                 const ScaleTarget *target /* or NULL */, Time now);
#endif
