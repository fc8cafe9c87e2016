#include "model/pod.h"

const char *pod_state_name(PodState state)
{
    static const char *const names[] = {"Gated",     "Pending", "Running", "Terminating",
                                        "Succeeded", "Failed",  "Lost",    "Reserved"};
    return names[state];
}
