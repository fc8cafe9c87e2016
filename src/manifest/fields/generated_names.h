/* generated_names.h - the names that generateName gives: a counter that skips those in use. */
#ifndef BERTH_MANIFEST_FIELDS_GENERATED_NAMES_H
#define BERTH_MANIFEST_FIELDS_GENERATED_NAMES_H
#include "manifest/fields/context.h"

Sym names_generate(Decoder *decoder, const char *prefix, const Object *object);
void names_register(Decoder *decoder,
                    const Object *object); /* each object, once it has its notes */

/* A name may be written after it was generated. This replaces each such object of the list by one
 * with a new name, and the next tells whether any is left, inside a Scenario. */
void names_resolve_conflicts(Decoder *decoder, GPtrArray *objects);
bool names_have_conflict(Decoder *decoder);
#endif
