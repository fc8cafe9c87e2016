#include "controllers/autoscaling.h"

#include "model/amounts.h"
#include "util/numbers.h"

#include <math.h>

#define TOLERANCE 0.1

enum { UNKNOWN = -1, OLD_SCALE_UP_FACTOR = 2, OLD_SCALE_UP_MINIMUM = 4 };

typedef struct {
    Pool *pool;
    const AutoscalerSpec *spec;
    const ScaleTarget *target;
    AutoscalerStatus status;
    Time now;
} Sync;

static int64_t as_replicas(double count)
{
    return (int64_t)CLAMP(count, 0, INT32_MAX);
}

/* Of so many pods: in whole percent of their requests, or else in thousandths for each. */
static int64_t use_of(const ScaleTarget *target, bool as_utilization, int64_t pods)
{
    return as_utilization ? amount_times(target->used, 100) / amount_times(target->request, pods)
                          : target->used / pods;
}

static double usage_ratio(const ScaleTarget *target, CpuTarget metric, int64_t pods)
{
    return (double)use_of(target, metric.is_utilization, pods) / (double)metric.value;
}

static bool is_tolerated(double ratio)
{
    return 1.0 - TOLERANCE <= ratio && ratio <= 1.0 + TOLERANCE;
}

/* Before it scales up, it counts the pods that are not ready yet as idle. */
static int64_t replicas_for(const ScaleTarget *target, CpuTarget metric)
{
    int64_t pods = target->ready;
    double ratio = usage_ratio(target, metric, pods);
    bool counts_unready = ratio > 1 && target->unready > 0;
    if (counts_unready) {
        pods += target->unready;
        ratio = usage_ratio(target, metric, pods);
    }
    if (is_tolerated(ratio) || (counts_unready && ratio < 1))
        return target->replicas;
    int64_t replicas = as_replicas(ceil(ratio * (double)pods / target->copies));
    return counts_unready ? MAX(replicas, target->replicas) : replicas;
}

/* The most that any metric asks for. One that cannot be read forbids a scale-down. */
static int64_t recommend(const AutoscalerSpec *spec, const ScaleTarget *target)
{
    if (target->used == UNKNOWN || target->ready == 0)
        return UNKNOWN;
    int64_t most = UNKNOWN;
    bool lacks_one = spec->has_other_metrics;
    FOR_EACH (metric, spec->cpu) {
        if (metric->is_utilization && target->request == 0)
            lacks_one = true;
        else
            most = greater(most, replicas_for(target, *metric));
    }
    return lacks_one && most < target->replicas ? UNKNOWN : most;
}

/* Real syncs come a little late, so what is just as old as a span is outside it. */
static bool is_within(const Sync *sync, const ReplicasAt *past, Time span)
{
    return past->at > sync->now - span;
}

/* With one more, and without those that are older than `span`. */
static ReplicaHistory extend(const Sync *sync, ReplicaHistory history, ReplicasAt latest, Time span)
{
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(ReplicasAt));
    FOR_EACH (past, history)
        if (is_within(sync, past, span))
            g_array_append_vals(kept, past, 1);
    g_array_append_val(kept, latest);
    return (ReplicaHistory)LIST_SHARE(sync->pool, (const ReplicasAt *)kept->data, kept->len);
}

static void record_recommendation(Sync *sync, Time at, int64_t replicas)
{
    ReplicaHistory history = sync->status.recommendations;
    history.count -= history.count > 0 && history.at[history.count - 1].replicas == replicas;
    sync->status.recommendations = extend(sync, history, (ReplicasAt){at, replicas},
                                          MAX(sync->spec->up.window, sync->spec->down.window));
}

static Time longest_period(const ScalingRules *rules)
{
    Time longest = 0;
    FOR_EACH (policy, rules->policies)
        longest = MAX(longest, policy->period);
    return longest;
}

static void record_change(Sync *sync, int64_t change)
{
    const AutoscalerSpec *spec = sync->spec;
    sync->status.outcome.scaled_at = sync->now;
    if (spec->has_behavior)
        sync->status.changes =
            extend(sync, sync->status.changes, (ReplicasAt){sync->now, change},
                   greater(longest_period(&spec->up), longest_period(&spec->down)));
}

/* It goes no higher than all recent recommendations allow, and no lower. Without `behavior`, the
 * highest of them holds. */
static int64_t stabilize(const Sync *sync, int64_t recommendation)
{
    int64_t lowest = recommendation, highest = recommendation;
    FOR_EACH (past, sync->status.recommendations) {
        if (is_within(sync, past, sync->spec->up.window))
            lowest = MIN(lowest, past->replicas);
        if (is_within(sync, past, sync->spec->down.window))
            highest = MAX(highest, past->replicas);
    }
    return sync->spec->has_behavior ? CLAMP(sync->target->replicas, lowest, highest) : highest;
}

/* How many replicas a policy lets it add now or, with a `sign` of -1, remove. */
static int64_t allowance(const Sync *sync, const ScalingPolicy *policy, int sign)
{
    int64_t start = sync->target->replicas;
    FOR_EACH (change, sync->status.changes)
        if (is_within(sync, change, policy->period))
            start -= change->replicas;
    double scaled = (double)start * (1 + sign * (double)policy->value / 100);
    int64_t limit = policy->is_percent ? as_replicas(sign > 0 ? ceil(scaled) : scaled)
                                       : start + sign * (int64_t)policy->value;
    return greater(0, sign * (limit - sync->target->replicas));
}

static int64_t allowed_by(const Sync *sync, const ScalingRules *rules, int sign)
{
    if (rules->select == SELECT_DISABLED)
        return 0;
    int64_t allowed = rules->select == SELECT_MAX ? 0 : INT32_MAX;
    FOR_EACH (policy, rules->policies)
        allowed = (rules->select == SELECT_MAX ? greater : lesser)(allowed,
                                                                   allowance(sync, policy, sign));
    return allowed;
}

static int64_t limit_rate(const Sync *sync, int64_t wanted)
{
    const AutoscalerSpec *spec = sync->spec;
    int64_t current = sync->target->replicas;
    if (!spec->has_behavior)
        return lesser(wanted, greater(OLD_SCALE_UP_FACTOR * current, OLD_SCALE_UP_MINIMUM));
    return wanted > current ? lesser(wanted, current + allowed_by(sync, &spec->up, 1))
                            : greater(wanted, current - allowed_by(sync, &spec->down, -1));
}

static void conclude(Sync *sync, int64_t wanted, int64_t allowed)
{
    const AutoscalerSpec *spec = sync->spec;
    AutoscalerOutcome *outcome = &sync->status.outcome;
    outcome->desired = (int32_t)CLAMP(allowed, spec->least, spec->most);
    const char *up = outcome->desired == spec->most ? "TooManyReplicas" : "ScaleUpLimit";
    const char *down = outcome->desired == spec->least ? "TooFewReplicas" : "ScaleDownLimit";
    if (wanted != outcome->desired)
        outcome->limit = pool_sym(sync->pool, wanted > outcome->desired ? up : down);
    if (outcome->desired != outcome->current)
        record_change(sync, outcome->desired - outcome->current);
}

/* NULL, or why it did not go by its metrics. */
static const char *decide(Sync *sync)
{
    const ScaleTarget *target = sync->target;
    if (sync->status.recommendations.count == 0)
        record_recommendation(sync, sync->now, target->replicas);
    if (target->replicas == 0)
        return "ScalingDisabled";
    if (target->replicas < sync->spec->least || target->replicas > sync->spec->most) {
        conclude(sync, target->replicas, target->replicas);
        return "OutOfBounds";
    }
    if (target->is_shared)
        return "AmbiguousSelector";
    int64_t recommendation = recommend(sync->spec, target);
    if (recommendation == UNKNOWN)
        return "FailedGetResourceMetric";
    int64_t wanted = stabilize(sync, recommendation);
    record_recommendation(sync, sync->now, recommendation);
    conclude(sync, wanted, limit_rate(sync, wanted));
    return NULL;
}

static Time first_to_leave(const Sync *sync, ReplicaHistory history, Time span)
{
    FOR_EACH (past, history)
        if (is_within(sync, past, span))
            return past->at + span;
    return NEVER;
}

static Time next_expiry(const Sync *sync, const ScalingRules *rules)
{
    ReplicaHistory earlier = sync->status.recommendations;
    earlier.count--; /* the last is renewed by every sync */
    Time at = first_to_leave(sync, earlier, rules->window);
    FOR_EACH (policy, rules->policies)
        at = lesser(at, first_to_leave(sync, sync->status.changes, policy->period));
    return at;
}

static void observe(AutoscalerOutcome *outcome, const ScaleTarget *target)
{
    outcome->current = outcome->desired = target->replicas;
    if (target->used == UNKNOWN || target->ready == 0)
        return;
    outcome->average_use = use_of(target, false, target->ready);
    if (target->request > 0)
        outcome->utilization = lesser(use_of(target, true, target->ready), INT32_MAX);
}

AutoscalerStatus autoscaler_sync(Pool *pool, const AutoscalerSpec *spec, AutoscalerStatus last,
                                 const ScaleTarget *target, Time now)
{
    Sync sync = {pool, spec, target, last, now};
    if (!last.outcome.inactive && last.recommendations.count > 0) {
        ReplicasAt standing = last.recommendations.at[last.recommendations.count - 1];
        record_recommendation(&sync, greater(standing.at, now - AUTOSCALER_SYNC_PERIOD),
                              standing.replicas);
    }
    AutoscalerOutcome *outcome = &sync.status.outcome;
    *outcome = NO_OUTCOME;
    outcome->scaled_at = last.outcome.scaled_at;
    if (target)
        observe(outcome, target);
    outcome->inactive = pool_sym(pool, target ? decide(&sync) : NO_SCALE_TARGET);
    sync.status.sync_at =
        outcome->inactive ? NEVER
                          : lesser(next_expiry(&sync, &spec->up), next_expiry(&sync, &spec->down));
    return sync.status;
}
