/* overlays.h - manifests that name an object of a dump, and are applied over it. */
#ifndef BERTH_MANIFEST_SCENARIO_OVERLAYS_H
#define BERTH_MANIFEST_SCENARIO_OVERLAYS_H
#include "manifest/scenario/input.h"

/* A manifest that is not valid by itself, but may be as a change. A NULL keeps its place among the
 * objects. */
typedef struct {
    Value *document;
    Sym file, cluster;
} PartialManifest;

bool manifest_may_be_overlay(const Value *document);

/* Finds the overlays among all objects of an input, whatever their order. A partial manifest that
 * is one gets its object; one that is refused, which is reported, loses it. `partial` keeps those
 * that name nothing. */
Overlays overlays_resolve(Decoder *decoder, GPtrArray *objects, GArray *partial);
#endif
