/* autoscaler.h - a HorizontalPodAutoscaler, and what its controller remembers. */
#ifndef BERTH_MODEL_AUTOSCALER_H
#define BERTH_MODEL_AUTOSCALER_H
#include "model/command.h"

#define AUTOSCALER_SYNC_PERIOD (15 * SECOND)
#define DOWNSCALE_STABILIZATION (5 * MINUTE)

enum { DEFAULT_CPU_UTILIZATION = 80 };

typedef enum { SELECT_MAX, SELECT_MIN, SELECT_DISABLED } SelectPolicy;

BEGIN_SHARED
/* A metric of the resource cpu. */
typedef struct {
    int64_t value; /* of one pod: a percentage of its request, or else thousandths of a core */
    int64_t is_utilization;
} CpuTarget;

typedef struct {
    Time period;
    int32_t value, is_percent;
} ScalingPolicy;
typedef LIST(ScalingPolicy) ScalingPolicies;

typedef struct {
    Time window; /* of stabilization */
    ScalingPolicies policies;
    int64_t select; /* SelectPolicy */
} ScalingRules;

typedef struct {
    Sym target_kind_name, target_name; /* the first is NULL for a kind that berth cannot scale */
    Sym target_api_version;
    int64_t target_kind;
    LIST(CpuTarget) cpu;
    ScalingRules up, down;
    int32_t least, most;
    int32_t has_behavior; /* without one, `up` and `down` give way to older rules */
    int32_t has_other_metrics;
} AutoscalerSpec;

typedef struct {
    Time at;
    int64_t replicas;
} ReplicasAt;
typedef LIST(ReplicasAt) ReplicaHistory; /* oldest first */

/* What a client sees of the last sync. The reasons are those of Kubernetes' conditions. */
typedef struct {
    Sym inactive;        /* why it did not go by its metrics, or NULL */
    Sym limit;           /* what held it back, or NULL */
    Time scaled_at;      /* or NO_TIME */
    int64_t average_use; /* this and the next are -1 if they are not known */
    int64_t utilization;
    int32_t current, desired;
} AutoscalerOutcome;

typedef struct {
    AutoscalerOutcome outcome;
    ReplicaHistory recommendations; /* of equal ones in a row, only the last */
    ReplicaHistory changes;         /* negative for a scale-down */
    Time sync_at;                   /* or NEVER */
} AutoscalerStatus;
END_SHARED

static inline Target autoscaler_target(const Object *autoscaler)
{
    const AutoscalerSpec *spec = autoscaler->spec;
    return (Target){(Kind)spec->target_kind, spec->target_kind_name, autoscaler->ns,
                    spec->target_name,       autoscaler->cluster,    spec->target_api_version};
}

#define NO_OUTCOME ((AutoscalerOutcome){.scaled_at = NO_TIME, .average_use = -1, .utilization = -1})
#define NO_SCALE_TARGET "FailedGetScale" /* a reason to be inactive */
#endif
