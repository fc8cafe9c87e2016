/* traits.h - the nodes that have each label, taint or image, kept up to date as nodes change.
 *
 * Each kind of trait, and each label key, is indexed when it is first asked for. */
#ifndef BERTH_SCHEDULER_NODE_TRAITS_H
#define BERTH_SCHEDULER_NODE_TRAITS_H
#include "scheduler/node/snapshot.h"

/* An Effect is a kind too: that of the taints with it, by key and value. */
enum {
    TRAIT_TAINT_COUNTS = EFFECTS_ALL + 1, /* a value for each count of taints of each effect */
    TRAIT_CORDONED,
    TRAIT_OUT_OF_SERVICE,
    TRAIT_LABEL, /* by key and value */
    TRAIT_IMAGE, /* its name is the key */
};

typedef struct {
    uint64_t kind;
    Sym key;
    const void *value; /* NULL: any */
} TraitName;

typedef struct Trait {
    TraitName name;
    struct Trait *next_value; /* of its kind and key; the list starts at the trait of any value */

    /* Its nodes: in a list while they are few, and then in a set. */
    size_t count, room;
    uint32_t *slots;
    NodeSet set;

    /* For an image. */
    int64_t size;
    bool has_size, sizes_differ, is_size_stale;
} Trait;

TraitIndex *trait_index_new(const NodeSnapshot *snapshot);
void trait_index_free(TraitIndex *index);

void trait_index_add(TraitIndex *index, const Node *node);
/* The snapshot must still have the object that the node was added with. */
void trait_index_remove(TraitIndex *index, uint32_t slot);

const Trait *trait_find(TraitIndex *index, TraitName name); /* NULL if no node has it */
void trait_gather(const Trait *trait, NodeSet nodes);       /* adds its nodes; accepts NULL */

/* Follows kube-scheduler's ImageStateSummary. The size is that on the first node by name. */
const Trait *trait_of_image(TraitIndex *index, Sym name);
#endif
