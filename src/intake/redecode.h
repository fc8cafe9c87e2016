/* redecode.h - decoding the source of an object that berth itself has edited. */
#ifndef BERTH_INTAKE_REDECODE_H
#define BERTH_INTAKE_REDECODE_H
#include "state/options.h"

/* The source is berth's own text, so no place in it would mean anything to a user. */
const Object *redecode(Engine *engine, Value *source, Sym cluster, GError **error);
/* The object as its edited source has it, still at its place in the input; or NULL. */
const Object *redecode_edited(Engine *engine, const Object *object, Value *source, Sym cluster);
/* The same source, read by the definitions that are now in effect. */
const Object *redecode_unchanged(Engine *engine, const Object *object, GError **error);
#endif
