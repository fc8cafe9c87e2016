/* gathering.h - the objects of an input, as its files are read. A manifest may need what a later
 * file holds: its definition, or the object of a dump that it changes. */
#ifndef BERTH_MANIFEST_SCENARIO_GATHERING_H
#define BERTH_MANIFEST_SCENARIO_GATHERING_H
#include "manifest/fields/referents.h"
#include "manifest/scenario/overlays.h"

typedef struct {
    Decoder *decoder;
    Arena *arena;
    GPtrArray *objects;  /* one for each manifest; NULL if that has given none */
    GArray *partial;     /* PartialManifest */
    GArray *awaiting;    /* PartialManifest: its definition may be yet to be read */
    Referents referents; /* lent to the decoder once all files have been read */
    size_t faults_of_workloads;
    bool has_redefinition;
} Gathering;

void gathering_init(Gathering *gathering, Decoder *decoder, Arena *arena);
void gathering_clear(Gathering *gathering);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gathering, gathering_clear)

void gathering_take(Gathering *gathering, Value *document);
Overlays gathering_finish(Gathering *gathering); /* once all files have been read */
#endif
