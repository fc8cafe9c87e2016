/* decoder.h - documents to objects, as the API server would take them. */
#ifndef BERTH_MANIFEST_DECODER_H
#define BERTH_MANIFEST_DECODER_H
#include "manifest/kubernetes/source.h"
#include "manifest/kubernetes/update.h"

/* Whether it was read and left out, though a database would have kept it. Any Secret counts,
 * as not even a database can tell which there are. */
bool decoder_has_skipped(Decoder *decoder, const Target *target);

/* The objects that one stands for: its copies, a NodePool's nodes, a Karmada's workloads. A child
 * may have children in turn. */
size_t object_child_count(const Object *object);
const Object *object_child(Pool *pool, const Object *object, size_t index);

/* A copy that belongs to the member. */
const Object *object_in_cluster(Pool *pool, const Object *object, Sym cluster);
#endif
