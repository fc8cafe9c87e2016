#include "model/node_table.h"

#include "util/random.h"

#include <stdlib.h>
#include <string.h>

enum { SHORTEST_JOURNAL = 256, LONGEST_JOURNAL = 1 << 16 };

static void free_node(void *data)
{
    Node *node = data;
    g_slist_free(node->nominees);
    g_free(node->others);
    g_free(node);
}

NodeTable *node_table_new(uint64_t seed)
{
    NodeTable *table = g_new(NodeTable, 1);
    *table = (NodeTable){
        .epoch = 1,
        .seed = seed,
        .nodes = g_ptr_array_new(),
        .by_name = g_hash_table_new(NULL, NULL),
        .journal = g_new(PodChange, SHORTEST_JOURNAL),
        .journal_size = SHORTEST_JOURNAL,
        .resident_arena = arena_new(),
        .residents = g_ptr_array_new(),
        .by_shape = g_hash_table_new(NULL, NULL),
        .lowest_priority = INT32_MAX,
    };
    return table;
}

void node_table_free(NodeTable *table)
{
    for (size_t i = 0; i < table->nodes->len; i++)
        if (table->nodes->pdata[i])
            free_node(table->nodes->pdata[i]);
    g_ptr_array_unref(table->nodes);
    g_hash_table_unref(table->by_name);
    g_free(table->journal);
    arena_free(table->resident_arena);
    g_ptr_array_unref(table->residents);
    g_hash_table_unref(table->by_shape);
    g_free(table->excess);
    g_clear_pointer(&table->claims, g_hash_table_unref);
    g_free(table);
}

/* A number that orders names as their first bytes do, to spare most comparisons a string. */
static uint64_t name_prefix(const char *name)
{
    uint64_t prefix = 0;
    for (size_t i = 0; i < sizeof prefix; i++)
        prefix = prefix << 8 | (*name ? (unsigned char)*name++ : 0);
    return prefix;
}

void node_table_add(NodeTable *table, Node *node)
{
    Sym name = node->object->name;
    node->tie = table->seed ? hash_text(table->seed, name) : name_prefix(name);
    node->index = table->nodes->len;
    g_ptr_array_add(table->nodes, node);
    g_hash_table_insert(table->by_name, (void *)name, node);
    table->disordered = true;
    table->epoch++;
}

void node_table_remove(NodeTable *table, Node *node)
{
    table->nodes->pdata[node->index] = NULL;
    g_hash_table_remove(table->by_name, node->object->name);
    free_node(node);
    table->disordered = true;
    table->epoch++;
}

static int by_tie(const void *left, const void *right)
{
    const Node *a = *(Node *const *)left, *b = *(Node *const *)right;
    if (a->tie != b->tie)
        return a->tie < b->tie ? -1 : 1;
    return strcmp(a->object->name, b->object->name);
}

static size_t close_gaps(void **nodes, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (nodes[i])
            nodes[kept++] = nodes[i];
    return kept;
}

/* Sorts only the new nodes, and merges them with the rest. */
static void put_in_order(NodeTable *table)
{
    void **old = table->nodes->pdata, **added = old + table->ordered;
    size_t old_count = close_gaps(old, table->ordered);
    size_t added_count = close_gaps(added, table->nodes->len - table->ordered);
    qsort(added, added_count, sizeof *added, by_tie);

    GPtrArray *merged = g_ptr_array_sized_new(old_count + added_count);
    for (size_t i = 0, j = 0; i < old_count || j < added_count;) {
        bool take_old = j == added_count || (i < old_count && by_tie(&old[i], &added[j]) < 0);
        Node *node = take_old ? old[i++] : added[j++];
        node->index = merged->len;
        g_ptr_array_add(merged, node);
    }
    g_ptr_array_unref(table->nodes);
    table->nodes = merged;
    table->ordered = merged->len;
    table->disordered = false;
}

/* A reader that is more changes behind than there are nodes does better to start anew. */
static void fit_journal(NodeTable *table)
{
    while (table->journal_size < MIN(table->ordered, LONGEST_JOURNAL))
        table->journal_size *= 2;
    table->journal = g_renew(PodChange, table->journal, table->journal_size);
}

Node *const *node_table_in_order(NodeTable *table)
{
    if (table->disordered) {
        put_in_order(table);
        fit_journal(table);
    }
    return (Node *const *)table->nodes->pdata;
}

Resident *node_table_resident(NodeTable *table, const Shape *shape)
{
    if (table->last_resident && table->last_resident->shape == shape)
        return table->last_resident;
    Resident *resident = g_hash_table_lookup(table->by_shape, shape);
    if (!resident) {
        resident = arena_take(table->resident_arena, sizeof *resident);
        *resident = (Resident){.shape = shape};
        g_ptr_array_add(table->residents, resident);
        g_hash_table_insert(table->by_shape, (void *)shape, resident);
        table->affinity_residents += shape->affinity != NULL;
    }
    return table->last_resident = resident;
}
