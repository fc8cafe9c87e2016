/* definitions.h - the objects that say how others are read: WorkloadKinds, and the runtimes of
 * TrainJobs. Outside a reading, a decoder knows those that are in its engine's catalog. */
#ifndef BERTH_MANIFEST_FIELDS_DEFINITIONS_H
#define BERTH_MANIFEST_FIELDS_DEFINITIONS_H
#include "manifest/fields/kind.h"

/* A key says what is defined: "Render.example.com", or "TrainingRuntime team/torch". */
Sym definition_key(Pool *pool, const Object *definition);

Sym definition_key_in(Pool *pool, const Value *manifest); /* NULL unless it is a definition */

/* The key of what a manifest is read by, or NULL if it needs no definition. */
Sym definition_key_for(Pool *pool, const Value *manifest);

/* It takes the place of its earlier version, and of any with the same key and member. */
void definitions_learn(Decoder *decoder, const Object *definition);
void definitions_forget(Decoder *decoder, const Object *definition);

/* An input or a command may yet be refused, so what is learnt or forgotten while it is being read
 * holds only until the end of that reading. Readings may nest. */
typedef GArray Lessons;
Lessons *definitions_begin_reading(Decoder *decoder); /* returns the outer one, or NULL */
void definitions_end_reading(Decoder *decoder, Lessons *outer);

/* A later step will define the key, so a manifest that needs it is stored until then. */
void definitions_foresee(Decoder *decoder, Sym key);
bool definitions_are_foreseen(Decoder *decoder, Sym key);
/* Only the engine can tell what a patch makes of a definition, which is foreseen until then. */
void definitions_doubt(Decoder *decoder, const Target *patched);

/* NULL, or why it cannot hold beside those that are known. */
const char *definitions_conflict(Decoder *decoder, const Object *definition);

/* One of the decoder's `pinned`; or else the member's own, the fleet's or another member's; or
 * NULL. */
const Object *definitions_find(Decoder *decoder, Sym key, Sym cluster);
/* Likewise, and the object that is being decoded remembers it. */
const Object *definitions_use(Decoder *decoder, Sym key, Sym cluster);
void definitions_remember(Decoder *decoder, const Object *definition);
/* NULL after an error, or without one if spec.runtimeRef is malformed. */
const Object *definitions_use_runtime(Decoder *decoder, const Value *train_job,
                                      const Object *object);

/* Whether the definitions that the decoder has now would make something else of it. */
bool object_is_outdated(Decoder *decoder, const Object *object);
const Object *decode_object_again(Decoder *decoder, const Object *object); /* as decode_object() */

/* As kind_find(), with the kinds that have been taught. */
const KindInfo *definitions_find_kind(Decoder *decoder, const char *api_version, const char *name);
GArray *definitions_taught_kinds(Decoder *decoder); /* KindInfo, by name and group */
#endif
