/* referents.h - the Deployments whose templates Rollouts take by their `workloadRef`. Unlike other
 * definitions they are too many to be learnt, so a reader lends them to the decoder for a while. */
#ifndef BERTH_MANIFEST_FIELDS_REFERENTS_H
#define BERTH_MANIFEST_FIELDS_REFERENTS_H
#include "manifest/fields/context.h"

typedef struct Referents {
    ObjectList objects; /* of any kind, and some may be NULL */
    const Object *(*find_other)(const Target *target, void *context); /* or NULL */
    void *context;
    GHashTable *by_key; /* made when the first is asked for */
} Referents;

void referents_clear(Referents *referents);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Referents, referents_clear)

/* Returns those that it had. Without any, it leaves a Rollout that needs one to the engine. */
Referents *referents_lend(Decoder *decoder, Referents *referents);

/* Whether it is a Rollout that names a Deployment, and the decoder has nowhere to look for that. */
bool referent_is_out_of_reach(Decoder *decoder, const Value *manifest);

/* One of those that were lent, or else of those that are pinned; or NULL. */
const Object *referent_find(Decoder *decoder, const Object *rollout, Sym name);

/* Whether a Rollout would take another template from the one than from the other. */
bool referents_differ(const Object *a, const Object *b);
#endif
