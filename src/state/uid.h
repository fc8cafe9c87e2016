/* uid.h - the uids that berth gives, the same to extenders and to clients of the Kubernetes API. */
#ifndef BERTH_STATE_UID_H
#define BERTH_STATE_UID_H
#include "state/binding.h"

/* What a uid is the number of. */
typedef enum {
    SERIES_OBJECT,
    SERIES_BINDING,
    SERIES_POD,
    SERIES_BARE_POD,
    SERIES_CLUSTER,
    SERIES_IMPLIED,
    SERIES_POD_EVENT, /* from here on, Events */
    SERIES_BARE_POD_EVENT,
    SERIES_BINDING_EVENT,
    SERIES_WORKLOAD_EVENT,
} Series;

typedef struct {
    Series series;
    uint64_t number;
} Identity;

/* A bare pod is one object, before it is sent to a member, there, and while it exits. */
static inline Identity identity_of_bare_pod(const Binding *binding)
{
    return (Identity){SERIES_BARE_POD, binding->timer.order};
}

/* Among several members, a bare pod of the control plane is a template, and its copies differ. */
Identity identity_of_pod(const Pod *pod, bool in_sole_member);

/* The uid that the object, which may be NULL, came with; or else one that is made from the identity
 * and the date of the database. */
const char *uid_text(Arena *arena, Time date, const Object *object, Identity identity);
#endif
