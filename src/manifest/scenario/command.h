/* command.h - reading one command, for a client or for a step. */
#ifndef BERTH_MANIFEST_SCENARIO_COMMAND_H
#define BERTH_MANIFEST_SCENARIO_COMMAND_H
#include "manifest/fields/context.h"

/* In the order of CommandType, and of CheckState from CHECK_READY. */
#define VERDICT_NAMES "Ready Retry Rejected PreemptionRequired"
#define COMMAND_NAMES                                                                              \
    "apply patch delete suspend release ungate check finish fail recover rebalance drain batch "   \
    "advance expect"

/* The field of `map` that is the command; NULL after an error. Besides `cluster`, the map may have
 * only the fields that `others` lists. */
Value *command_find(Decoder *decoder, Value *map, const char *others);

/* Reads that field, and reports as fields.h does. The command keeps nothing of the document. */
void command_read(Decoder *decoder, Arena *arena, Value *field, Command *command);

/* As decode_object, where no Scenario or Trace may stand. */
const Object *decode_plain_object(Decoder *decoder, Value *document);

const char *target_text(Arena *arena, const Target *target); /* target_parse reads it back */
#endif
