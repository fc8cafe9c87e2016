#include "scheduler/node/traits.h"

#include "util/random.h"

#include <string.h>

struct TraitIndex {
    const NodeSnapshot *snapshot;
    GHashTable *traits;    /* by name, which a Trait begins with */
    GPtrArray *label_keys; /* that are indexed */
    bool has_images;
    bool has_conditions; /* all other kinds */
    Taints *taints;      /* by slot, as they were indexed; NULL until a node has any */
};

typedef Trait *TraitChange(TraitIndex *index, TraitName name, uint32_t slot);

static guint hash_name(const void *data)
{
    const TraitName *name = data;
    return (guint)hash_mix((uintptr_t)name->key + name->kind,
                           (uint64_t)(uintptr_t)name->value << 16);
}

static gboolean same_name(const void *left, const void *right)
{
    const TraitName *a = left, *b = right;
    return a->kind == b->kind && a->key == b->key && a->value == b->value;
}

TraitIndex *trait_index_new(const NodeSnapshot *snapshot)
{
    TraitIndex *index = ARENA_NEW(snapshot->arena, TraitIndex, 1);
    *index = (TraitIndex){.snapshot = snapshot,
                          .traits = g_hash_table_new(hash_name, same_name),
                          .label_keys = g_ptr_array_new()};
    return index;
}

void trait_index_free(TraitIndex *index)
{
    g_hash_table_unref(index->traits);
    g_ptr_array_unref(index->label_keys);
}

static Trait *open_trait(TraitIndex *index, TraitName name)
{
    Trait *trait = g_hash_table_lookup(index->traits, &name);
    if (trait)
        return trait;
    trait = arena_copy(index->snapshot->arena, &(Trait){.name = name}, sizeof *trait);
    g_hash_table_add(index->traits, trait);
    if (name.value) {
        Trait *any = open_trait(index, (TraitName){name.kind, name.key, NULL});
        trait->next_value = any->next_value;
        any->next_value = trait;
    }
    return trait;
}

void trait_gather(const Trait *trait, NodeSet nodes)
{
    if (trait && trait->set.words)
        node_set_unite(nodes, trait->set);
    else if (trait)
        for (size_t i = 0; i < trait->count; i++)
            node_set_add(nodes, trait->slots[i]);
}

/* A list becomes a set once it is as slow to read. */
static void make_room(Trait *trait, const NodeSnapshot *snapshot)
{
    if (trait->count >= snapshot->live.length) {
        NodeSet set = node_snapshot_no_nodes(snapshot, snapshot->arena);
        trait_gather(trait, set);
        trait->set = set;
        return;
    }
    trait->room = 2 * trait->room + 2;
    uint32_t *slots = ARENA_NEW(snapshot->arena, uint32_t, trait->room);
    trait->slots = trait->count ? memcpy(slots, trait->slots, trait->count * sizeof *slots) : slots;
}

/* A node may name a trait twice. */
static Trait *add_node(TraitIndex *index, TraitName name, uint32_t slot)
{
    Trait *trait = open_trait(index, name);
    if (!trait->set.words && trait->count == trait->room)
        make_room(trait, index->snapshot);
    if (trait->set.words) {
        trait->count += !node_set_has(trait->set, slot);
        node_set_add(trait->set, slot);
    } else if (trait->count == 0 || trait->slots[trait->count - 1] != slot) {
        trait->slots[trait->count++] = slot;
    }
    return trait;
}

static Trait *remove_node(TraitIndex *index, TraitName name, uint32_t slot)
{
    Trait *trait = open_trait(index, name);
    if (trait->set.words) {
        trait->count -= node_set_has(trait->set, slot);
        node_set_remove(trait->set, slot);
        return trait;
    }
    for (size_t i = 0; i < trait->count; i++)
        if (trait->slots[i] == slot)
            trait->slots[i] = trait->slots[--trait->count];
    return trait;
}

static void change_with_any(TraitIndex *index, TraitName name, uint32_t slot, TraitChange *change)
{
    change(index, name, slot);
    change(index, (TraitName){name.kind, name.key, NULL}, slot);
}

static void change_label(TraitIndex *index, const Object *node, uint32_t slot, Sym key,
                         TraitChange *change)
{
    Sym value = labels_get(node->labels, key);
    if (value)
        change_with_any(index, (TraitName){TRAIT_LABEL, key, value}, slot, change);
}

static void change_images(TraitIndex *index, const Object *node, uint32_t slot, TraitChange *change)
{
    FOR_EACH (image, ((const NodeSpec *)node->spec)->images) {
        Trait *trait = change(index, (TraitName){TRAIT_IMAGE, image->name, NULL}, slot);
        trait->sizes_differ |= trait->has_size && trait->size != image->size;
        trait->is_size_stale = trait->sizes_differ;
        trait->has_size = true;
        trait->size = image->size;
    }
}

/* The counts only tell how many taints a toleration leaves if no two share a key and an effect. Any
 * other list is a value of its own; its address is even, and the counts are odd. */
static const void *taint_counts(Taints taints)
{
    enum { BITS = 8 };
    if (taints.count >= 1 << BITS)
        return taints.at;
    size_t counts = 0;
    FOR_EACH (taint, taints) {
        for (const Taint *earlier = taints.at; earlier < taint; earlier++)
            if (earlier->key == taint->key && earlier->effect == taint->effect)
                return taints.at;
        counts += (size_t)1 << BITS * (taint->effect / 2);
    }
    return GSIZE_TO_POINTER(2 * counts + 1);
}

static void change_taints(TraitIndex *index, Taints taints, uint32_t slot, TraitChange *change)
{
    FOR_EACH (taint, taints)
        change_with_any(index, (TraitName){(uint64_t)taint->effect, taint->key, taint->value}, slot,
                        change);
    if (taints.count)
        change_with_any(index, (TraitName){TRAIT_TAINT_COUNTS, NULL, taint_counts(taints)}, slot,
                        change);
}

static void add_conditions(TraitIndex *index, const Node *node)
{
    if (node->spec->unschedulable)
        add_node(index, (TraitName){.kind = TRAIT_CORDONED}, node->slot);
    if (node_is_out_of_service(node))
        add_node(index, (TraitName){.kind = TRAIT_OUT_OF_SERVICE}, node->slot);
    if (node->taints.count == 0)
        return;
    if (!index->taints)
        index->taints = ARENA_NEW(index->snapshot->arena, Taints, index->snapshot->padded);
    index->taints[node->slot] = node->taints;
    change_taints(index, node->taints, node->slot, add_node);
}

static void remove_conditions(TraitIndex *index, uint32_t slot)
{
    remove_node(index, (TraitName){.kind = TRAIT_CORDONED}, slot);
    remove_node(index, (TraitName){.kind = TRAIT_OUT_OF_SERVICE}, slot);
    if (index->taints) {
        change_taints(index, index->taints[slot], slot, remove_node);
        index->taints[slot] = (Taints){0};
    }
}

static void change_labels_and_images(TraitIndex *index, const Object *node, uint32_t slot,
                                     TraitChange *change)
{
    for (guint i = 0; i < index->label_keys->len; i++)
        change_label(index, node, slot, index->label_keys->pdata[i], change);
    if (index->has_images)
        change_images(index, node, slot, change);
}

void trait_index_add(TraitIndex *index, const Node *node)
{
    change_labels_and_images(index, node->object, node->slot, add_node);
    if (index->has_conditions)
        add_conditions(index, node);
}

void trait_index_remove(TraitIndex *index, uint32_t slot)
{
    change_labels_and_images(index, index->snapshot->objects[slot], slot, remove_node);
    if (index->has_conditions)
        remove_conditions(index, slot);
}

static void ensure_indexed(TraitIndex *index, TraitName name)
{
    if (name.kind == TRAIT_LABEL && !g_ptr_array_find(index->label_keys, name.key, NULL)) {
        g_ptr_array_add(index->label_keys, (void *)name.key);
        for (const Node *node = NULL; (node = node_snapshot_after(index->snapshot, node));)
            change_label(index, node->object, node->slot, name.key, add_node);
    } else if (name.kind == TRAIT_IMAGE && !index->has_images) {
        index->has_images = true;
        for (const Node *node = NULL; (node = node_snapshot_after(index->snapshot, node));)
            change_images(index, node->object, node->slot, add_node);
    } else if (name.kind < TRAIT_LABEL && !index->has_conditions) {
        index->has_conditions = true;
        for (const Node *node = NULL; (node = node_snapshot_after(index->snapshot, node));)
            add_conditions(index, node);
    }
}

static Trait *find(TraitIndex *index, TraitName name)
{
    ensure_indexed(index, name);
    Trait *trait = g_hash_table_lookup(index->traits, &name);
    return trait && trait->count ? trait : NULL;
}

const Trait *trait_find(TraitIndex *index, TraitName name)
{
    return find(index, name);
}

static int64_t size_on_first_node(const Trait *trait, const NodeSnapshot *snapshot)
{
    g_autoptr(Arena) arena = arena_new();
    NodeSet nodes = node_snapshot_no_nodes(snapshot, arena);
    trait_gather(trait, nodes);
    const Node *first = NULL;
    for (size_t slot = 0; node_set_seek(nodes, &slot); slot++)
        if (!first || strcmp(snapshot->nodes[slot]->object->name, first->object->name) < 0)
            first = snapshot->nodes[slot];
    g_assert(first);
    const Image *image = first->spec->images.at;
    while (image->name != trait->name.key)
        image++;
    return image->size;
}

const Trait *trait_of_image(TraitIndex *index, Sym name)
{
    Trait *trait = find(index, (TraitName){TRAIT_IMAGE, name, NULL});
    if (trait && trait->is_size_stale) {
        trait->size = size_on_first_node(trait, index->snapshot);
        trait->is_size_stale = false;
    }
    return trait;
}
