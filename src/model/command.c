#include "model/command.h"

const char *check_state_name(CheckState state)
{
    static const char *const names[CHECK_STATE_COUNT] = {"Pending", "Ready", "Retry", "Rejected",
                                                         "PreemptionRequired"};
    return names[state];
}
