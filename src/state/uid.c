#include "state/uid.h"

#include "state/workload_ops.h"
#include "util/random.h"

#include <inttypes.h>

Identity identity_of_pod(const Pod *pod, bool in_sole_member)
{
    const Binding *binding = pod->work->binding;
    if (binding->spec.ops->is_bare_pod && (binding->spec.home || in_sole_member))
        return identity_of_bare_pod(binding);
    if (binding->spec.roster && pod->ordinal > 0)
        return (Identity){SERIES_OBJECT, pod->ordinal};
    return (Identity){SERIES_POD, pod->timer.order};
}

const char *uid_text(Arena *arena, Time date, const Object *object, Identity identity)
{
    if (object && object->uid && !object->parent)
        return object->uid;
    /* A UUID of version 8: the date, the series, and the number. */
    return arena_printf(arena, "%08" PRIx64 "-%04" PRIx64 "-8%03x-8000-%012" PRIx64,
                        hash_mix(0, (uint64_t)date) >> 32, identity.number >> 48,
                        (unsigned)identity.series, identity.number << 16 >> 16);
}
