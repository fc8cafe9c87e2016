#include "state/status.h"

#include "state/state.h"

void binding_note_stop(Binding *binding)
{
    binding->status.moved = binding->status.interrupted = true;
}

void binding_note_run(Binding *binding, Time since)
{
    binding->status.ran_since = MAX(binding->status.ran_since, since);
}

static void note_start(BindingStatus *status, BindingState state, Time now)
{
    if (state == BINDING_RUNNING && (status->state != BINDING_RUNNING || status->interrupted)) {
        /* What a dump shows running began before time 0. */
        bool was_loaded = !status->announced && status->ran_since != NO_TIME;
        status->started_at = was_loaded ? status->ran_since : now;
        status->interrupted = false;
    } else if (state == BINDING_FINISHED && status->started_at == NO_TIME) {
        status->started_at = status->ran_since;
    }
    if (status->first_started_at == NO_TIME)
        status->first_started_at = status->started_at;
}

bool binding_set_state(Engine *engine, Binding *binding, BindingState state)
{
    BindingStatus *status = &binding->status;
    note_start(status, state, engine->now);
    if (status->announced && state == status->state && !status->moved)
        return false;
    engine->tally.bindings[status->state] -= status->announced;
    engine->tally.bindings[state]++;
    status->state = state;
    return true;
}

void binding_announce(Engine *engine, Binding *binding, const char *message)
{
    BindingStatus *status = &binding->status;
    Event event = {.type = EVENT_BINDING_CHANGED,
                   .binding = binding,
                   .created = !status->announced,
                   .message = message};
    status->announced = true;
    status->moved = false;
    status->revision = emit(engine, event);
}

void binding_announce_deletion(Engine *engine, const Binding *binding)
{
    if (!binding->status.announced)
        return;
    emit(engine, (Event){.type = EVENT_BINDING_DELETED, .binding = binding});
    engine->tally.bindings[binding->status.state]--;
}
