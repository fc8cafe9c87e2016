/* awaiting.h - a manifest may stand before the definition that it is read by. */
#ifndef BERTH_MANIFEST_SCENARIO_AWAITING_H
#define BERTH_MANIFEST_SCENARIO_AWAITING_H
#include "manifest/fields/context.h"

/* Whether it needs a definition that the decoder lacks, or holds a manifest that does. */
bool manifest_awaits_definition(Decoder *decoder, const Value *manifest);

/* Whether one that it lacks is foreseen, or is a Deployment that only the engine can find. */
bool manifest_awaits_step(Decoder *decoder, const Value *manifest);
bool manifest_needs_any(Pool *pool, const Value *manifest, GHashTable *keys);

/* Foresees all that the steps of a Scenario define. */
void scenario_foresee_definitions(Decoder *decoder, const Value *scenario);

/* Manifests that are applied together, of which those that await a definition are decoded last. */
typedef const Object *ManifestReader(Decoder *decoder, Value *manifest);
typedef struct {
    Decoder *decoder;
    ManifestReader *read;
    GPtrArray *objects;  /* NULL stands for one that waits */
    GPtrArray *awaiting; /* Value */
} Manifests;

void manifests_init(Manifests *manifests, Decoder *decoder, ManifestReader *read);
void manifests_clear(Manifests *manifests);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Manifests, manifests_clear)

/* One that must wait is copied into the arena, if that is given. */
void manifests_add(Manifests *manifests, Value *manifest, Arena *arena);
GPtrArray *manifests_finish(Manifests *manifests); /* borrowed: the objects, in their order */
#endif
