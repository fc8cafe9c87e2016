/* settings.h - --set FIELD=VALUE, written into a Scenario's document before it is decoded. */
#ifndef BERTH_MANIFEST_SCENARIO_SETTINGS_H
#define BERTH_MANIFEST_SCENARIO_SETTINGS_H
#include "manifest/fields/context.h"

Value *default_scenario_document(Arena *arena);

/* `settings` ends in NULL, or is NULL. What they write has no position. False after an error that a
 * setting caused, which has been reported as that setting's. */
bool settings_apply(Decoder *decoder, Arena *arena, const char *const *settings, Value *document);
#endif
