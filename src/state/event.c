#include "state/event.h"

const char *event_type_name(EventType type)
{
    static const char *const names[EVENT_TYPE_COUNT] = {
        "BindingChanged", "BindingDeleted", "CheckChanged", "Preempted",     "PodChanged",
        "PodDeleted",     "ClusterChanged", "NodeChanged",  "ObjectChanged", "ObjectDeleted"};
    return names[type];
}
