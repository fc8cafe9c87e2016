/* commands.h - carrying out a command, once all of it has been checked. */
#ifndef BERTH_ENGINE_COMMANDS_H
#define BERTH_ENGINE_COMMANDS_H
#include "state/options.h"

/* Any but `advance` and `expect`. The fleet is left to be settled. */
bool commands_carry_out(Engine *engine, const Command *command, GError **error);
#endif
