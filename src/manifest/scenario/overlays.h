/* overlays.h - manifests that name an object of a dump, and are applied over it. */
#ifndef BERTH_MANIFEST_SCENARIO_OVERLAYS_H
#define BERTH_MANIFEST_SCENARIO_OVERLAYS_H
#include "manifest/scenario/input.h"

/* A manifest that is not valid by itself, but may be as a change. */
typedef struct {
    Value *document;
    Sym file, cluster;
    guint position; /* among the objects, where a NULL keeps its place */
} PartialManifest;

bool manifest_may_be_overlay(Decoder *decoder, const Value *document);

/* Finds the overlays among all objects of an input, whatever their order. A partial manifest that
 * is one gets its object; one that is refused, which is reported, loses it. `partial` is in order,
 * and keeps those that name nothing. */
Overlays overlays_resolve(Decoder *decoder, GPtrArray *objects, GArray *partial);
#endif
