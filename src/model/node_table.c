#include "model/node_table.h"

#include "util/random.h"

#include <stdlib.h>
#include <string.h>

enum { SHORTEST_JOURNAL = 256, LONGEST_JOURNAL = 1 << 16 };

/* The spare slots grow with the cluster, so each node that joins pays for renumbering a few. */
enum { FEWEST_SPARE_SLOTS = 8, NODES_PER_SPARE_SLOT = 32 };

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

static void drop_slots(NodeTable *table)
{
    for (size_t i = 0; table->slots.gone && i < table->slots.count; i++)
        if (table->slots.at[i]->gone)
            free_node(table->slots.at[i]);
    g_free(table->slots.at);
    table->slots = (NodeSlots){0};
}

void node_table_free(NodeTable *table)
{
    drop_slots(table);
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
    claims_clear(&table->claims);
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

void node_table_forget(NodeTable *table)
{
    table->first_remembered = ++table->changes;
    table->epoch++;
}

void node_table_note_change(NodeTable *table, Node *node)
{
    node_table_record(table, (PodChange){.node = node});
    table->epoch++;
}

static void start_anew(NodeTable *table)
{
    drop_slots(table);
    node_table_forget(table);
}

/* A reader that is more changes behind than there are nodes does better to start anew. */
static void fit_journal(NodeTable *table)
{
    if (table->journal_size >= MIN(g_hash_table_size(table->by_name), LONGEST_JOURNAL))
        return;
    table->journal_size *= 2;
    g_free(table->journal);
    table->journal = g_new(PodChange, table->journal_size);
    node_table_forget(table);
}

static void give_slot(NodeSlots *slots, Node *node)
{
    node->slot = (uint32_t)slots->count;
    slots->at[slots->count++] = node;
}

void node_table_add(NodeTable *table, Node *node)
{
    Sym name = node->object->name;
    node->tie = table->seed ? hash_text(table->seed, name) : name_prefix(name);
    node->index = table->nodes->len;
    g_ptr_array_add(table->nodes, node);
    g_hash_table_insert(table->by_name, (void *)name, node);
    table->disordered = true;
    fit_journal(table);
    if (table->slots.count < table->slots.limit) {
        give_slot(&table->slots, node);
        node_table_note_change(table, node);
    } else {
        table->grows |= table->slots.at != NULL;
        start_anew(table);
    }
}

void node_table_remove(NodeTable *table, Node *node)
{
    table->nodes->pdata[node->index] = NULL;
    g_hash_table_remove(table->by_name, node->object->name);
    table->disordered = true;
    if (table->slots.gone < table->slots.count / 4) {
        node->gone = true;
        table->slots.gone++;
        node_table_note_change(table, node);
    } else {
        start_anew(table);
        free_node(node);
    }
}

int node_compare_ties(const Node *a, const Node *b)
{
    if (a->tie != b->tie)
        return a->tie < b->tie ? -1 : 1;
    return strcmp(a->object->name, b->object->name);
}

static int by_tie(const void *left, const void *right)
{
    return node_compare_ties(*(Node *const *)left, *(Node *const *)right);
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

Node *const *node_table_in_order(NodeTable *table)
{
    if (table->disordered)
        put_in_order(table);
    return (Node *const *)table->nodes->pdata;
}

void node_table_give_slots(NodeTable *table)
{
    Node *const *nodes = node_table_in_order(table);
    size_t count = table->ordered;
    size_t limit = count + (table->grows ? FEWEST_SPARE_SLOTS + count / NODES_PER_SPARE_SLOT : 0);
    table->slots =
        (NodeSlots){.at = g_new(Node *, MAX(limit, 1)), .ordered = count, .limit = limit};
    for (size_t i = 0; i < count; i++)
        give_slot(&table->slots, nodes[i]);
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
