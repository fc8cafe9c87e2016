#include "model/command.h"

#include <string.h>

static size_t group_length(const char *api_version)
{
    const char *slash = strchr(api_version, '/');
    return slash ? (size_t)(slash - api_version) : 0;
}

bool api_versions_share_group(const char *a, const char *b)
{
    return a == b || (group_length(a) == group_length(b) && memcmp(a, b, group_length(a)) == 0);
}

bool api_version_is_custom(const char *api_version)
{
    return memchr(api_version, '.', group_length(api_version)) != NULL;
}

bool target_names(const Target *target, const Object *object)
{
    if (target->name != object->name || target->kind != object->kind || target->ns != object->ns)
        return false;
    return !kind_is_generic(object->kind) ||
           (target->kind_name == object->kind_name &&
            (!target->api_version ||
             api_versions_share_group(target->api_version, object->api_version)));
}

const char *check_state_name(CheckState state)
{
    static const char *const names[CHECK_STATE_COUNT] = {"Pending", "Ready", "Retry", "Rejected",
                                                         "PreemptionRequired"};
    return names[state];
}
