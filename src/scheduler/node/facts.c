#include "scheduler/node/facts.h"

#include <string.h>

NodeFacts *node_facts_new(Cluster *cluster)
{
    NodeFacts *facts = g_new(NodeFacts, 1);
    *facts = (NodeFacts){
        .cluster = cluster,
        .nodes = cluster_nodes(cluster),
        .count = cluster->node_count,
        .padded = (cluster->node_count + NODE_BLOCK - 1) / NODE_BLOCK * NODE_BLOCK,
        .arena = arena_new(),
        .domains = g_hash_table_new(NULL, NULL),
        .columns = g_ptr_array_new(),
    };
    for (size_t i = 0; i < facts->count; i++)
        facts->any_down |= facts->nodes[i]->down;
    return facts;
}

void node_facts_free(NodeFacts *facts)
{
    if (!facts)
        return;
    g_hash_table_unref(facts->domains);
    g_clear_pointer(&facts->images, g_hash_table_unref);
    g_ptr_array_unref(facts->columns);
    arena_free(facts->arena);
    g_free(facts);
}

static Domains *divide(NodeFacts *facts, Sym key)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    uint32_t *of = ARENA_NEW(facts->arena, uint32_t, facts->count);
    uint32_t count = 0;
    size_t labelled = 0;
    for (size_t i = 0; i < facts->count; i++) {
        const Object *node = facts->nodes[i]->object;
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
    Domains domains = {key, of, count, count == labelled, labelled == facts->count};
    return arena_copy(facts->arena, &domains, sizeof domains);
}

const Domains *node_facts_domains(NodeFacts *facts, Sym key)
{
    Domains *domains = g_hash_table_lookup(facts->domains, key);
    if (!domains) {
        domains = divide(facts, key);
        g_hash_table_insert(facts->domains, (void *)key, domains);
    }
    return domains;
}

static void count_images(NodeFacts *facts, const Node *node)
{
    FOR_EACH (image, node->spec->images) {
        ImageSpread *spread = g_hash_table_lookup(facts->images, image->name);
        if (!spread) {
            spread = ARENA_NEW(facts->arena, ImageSpread, 1);
            g_hash_table_insert(facts->images, (void *)image->name, spread);
        }
        spread->nodes += spread->last_counted != node;
        spread->last_counted = node;
        if (!spread->sized_by || strcmp(node->object->name, spread->sized_by) < 0) {
            spread->sized_by = node->object->name;
            spread->size = image->size;
        }
    }
}

const ImageSpread *node_facts_image(NodeFacts *facts, Sym name)
{
    if (!facts->images) {
        facts->images = g_hash_table_new(NULL, NULL);
        for (size_t i = 0; i < facts->count; i++)
            count_images(facts, facts->nodes[i]);
    }
    return g_hash_table_lookup(facts->images, name);
}
