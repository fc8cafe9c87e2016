#include "model/scenario.h"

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
