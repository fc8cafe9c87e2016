#include "model/pod.h"

#include "model/binding.h"

const char *pod_state_name(PodState state)
{
    static const char *const names[] = {"Gated",     "Pending", "Running", "Terminating",
                                        "Succeeded", "Failed",  "Reserved"};
    return names[state];
}

PodName pod_name(const Pod *pod)
{
    PodName name;
    if (pod->object)
        g_snprintf(name.text, sizeof name.text, "%s/%s", pod->shape->ns, pod->object->name);
    else
        g_snprintf(name.text, sizeof name.text, "%s/%s-%u", pod->shape->ns,
                   binding_workload_name(pod->share->binding), pod->ordinal);
    return name;
}
