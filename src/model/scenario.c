#include "model/scenario.h"

Estimator estimator_for(ObjectList input)
{
    FOR_EACH (object, input)
        if ((*object)->kind == KIND_CLUSTER && (*object)->uid)
            return ESTIMATOR_GENERAL;
    return ESTIMATOR_EXACT;
}

const char *estimator_name(Estimator estimator)
{
    static const char *const names[] = {"Exact", "Accurate", "General"};
    return names[estimator];
}

const char *preemption_timing_name(PreemptionTiming timing)
{
    static const char *const names[] = {"PerCheck", "Eager", "Deferred"};
    return names[timing];
}
