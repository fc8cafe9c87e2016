#include "state/checks.h"

#include "util/random.h"

#include <string.h>

Check *checks_find(const Binding *binding, const char *name)
{
    for (uint32_t i = 0; i < binding->admission.check_count; i++)
        if (strcmp(binding->admission.checks[i].name, name) == 0)
            return &binding->admission.checks[i];
    return NULL;
}

const Check *checks_first_in(const Binding *binding, CheckState state)
{
    for (uint32_t i = 0; i < binding->admission.check_count; i++)
        if (binding->admission.checks[i].state == state)
            return &binding->admission.checks[i];
    return NULL;
}

const Check *checks_first_unready(const Binding *binding)
{
    for (uint32_t i = 0; i < binding->admission.check_count; i++)
        if (binding->admission.checks[i].state != CHECK_READY)
            return &binding->admission.checks[i];
    return NULL;
}

bool checks_allow_eviction(const Binding *binding)
{
    for (uint32_t i = 0; i < binding->admission.check_count; i++)
        if (binding->admission.checks[i].defers &&
            binding->admission.checks[i].state != CHECK_READY)
            return checks_first_in(binding, CHECK_PREEMPTION_REQUIRED) != NULL;
    return true;
}

static CheckState draw_state(const CheckController *controller, double draw)
{
    CheckState last = CHECK_READY;
    for (CheckState state = CHECK_READY; state < CHECK_STATE_COUNT && draw >= 0; state++) {
        if (controller->chances[state] > 0)
            last = state;
        draw -= controller->chances[state];
    }
    return last;
}

Answer check_answer(const Scenario *scenario, const Binding *binding, const Check *check)
{
    FOR_EACH (controller, scenario->controllers) {
        if (controller->check != check->name)
            continue;
        uint64_t luck = hash_text(hash_text(scenario->seed, binding->name), check->name);
        Random random = {hash_mix(luck, (uint64_t)binding->admission.attempt)};
        Time delay = random_between(&random, controller->least_delay, controller->most_delay);
        CheckState state = draw_state(controller, random_fraction(&random));
        return (Answer){delay, check->state == CHECK_PREEMPTION_REQUIRED ? CHECK_READY : state};
    }
    return (Answer){NEVER, CHECK_PENDING};
}
