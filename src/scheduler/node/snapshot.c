/* snapshot.c - computes topology domains and image states on demand. */
#include "scheduler/node/snapshot.h"

#include <string.h>

NodeSnapshot *node_snapshot_new(Cluster *cluster)
{
    NodeSnapshot *snapshot = g_new(NodeSnapshot, 1);
    *snapshot = (NodeSnapshot){
        .cluster = cluster,
        .nodes = cluster_nodes(cluster),
        .count = cluster->node_count,
        .padded = (cluster->node_count + NODE_BLOCK - 1) / NODE_BLOCK * NODE_BLOCK,
        .arena = arena_new(),
        .domains = g_hash_table_new(NULL, NULL),
        .columns = g_ptr_array_new(),
    };
    for (size_t i = 0; i < snapshot->count; i++)
        snapshot->any_out_of_service |= node_is_out_of_service(snapshot->nodes[i]);
    return snapshot;
}

void node_snapshot_free(NodeSnapshot *snapshot)
{
    if (!snapshot)
        return;
    g_hash_table_unref(snapshot->domains);
    g_clear_pointer(&snapshot->images, g_hash_table_unref);
    g_ptr_array_unref(snapshot->columns);
    arena_free(snapshot->arena);
    g_free(snapshot);
}

static TopologyDomains *find_domains(NodeSnapshot *snapshot, Sym key)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    uint32_t *of = ARENA_NEW(snapshot->arena, uint32_t, snapshot->count);
    uint32_t count = 0;
    size_t labelled = 0;
    for (size_t i = 0; i < snapshot->count; i++) {
        const Object *node = snapshot->nodes[i]->object;
        Sym value = key ? labels_get(node->labels, key) : node->name;
        if (!value)
            continue;
        labelled++;
        of[i] = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, value));
        if (!of[i]) {
            of[i] = ++count;
            g_hash_table_insert(numbers, (void *)value, GUINT_TO_POINTER(count));
        }
    }
    TopologyDomains domains = {key, of, count, count == labelled, labelled == snapshot->count};
    return arena_copy(snapshot->arena, &domains, sizeof domains);
}

const TopologyDomains *node_snapshot_domains(NodeSnapshot *snapshot, Sym key)
{
    TopologyDomains *domains = g_hash_table_lookup(snapshot->domains, key);
    if (!domains) {
        domains = find_domains(snapshot, key);
        g_hash_table_insert(snapshot->domains, (void *)key, domains);
    }
    return domains;
}

static void count_images(NodeSnapshot *snapshot, const Node *node)
{
    FOR_EACH (image, node->spec->images) {
        ImageState *state = g_hash_table_lookup(snapshot->images, image->name);
        if (!state) {
            state = ARENA_NEW(snapshot->arena, ImageState, 1);
            g_hash_table_insert(snapshot->images, (void *)image->name, state);
        }
        state->nodes += state->last_counted != node;
        state->last_counted = node;
        if (!state->sized_by || strcmp(node->object->name, state->sized_by) < 0) {
            state->sized_by = node->object->name;
            state->size = image->size;
        }
    }
}

const ImageState *node_snapshot_image(NodeSnapshot *snapshot, Sym name)
{
    if (!snapshot->images) {
        snapshot->images = g_hash_table_new(NULL, NULL);
        for (size_t i = 0; i < snapshot->count; i++)
            count_images(snapshot, snapshot->nodes[i]);
    }
    return g_hash_table_lookup(snapshot->images, name);
}
