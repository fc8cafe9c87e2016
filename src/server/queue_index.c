/* queue_index.c - a balanced tree for each state; a page over several states merges them. */
#include "server/queue_index.h"

/* Where a binding is filed, which holds until it is put again. */
typedef struct {
    HeapKey turn; /* first, so that an entry is its own key */
    const Binding *binding;
    Sym ns;
    BindingState state;
} Entry;

struct QueueIndex {
    GTree *trees[BINDING_STATE_COUNT];
    GHashTable *entries; /* by binding */
};

static int compare_turns(const void *a, const void *b)
{
    return heap_key_compare(a, b);
}

QueueIndex *queue_index_new(void)
{
    QueueIndex *index = g_new0(QueueIndex, 1);
    for (int state = 0; state < BINDING_STATE_COUNT; state++)
        index->trees[state] = g_tree_new(compare_turns);
    index->entries = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return index;
}

void queue_index_free(QueueIndex *index)
{
    for (int state = 0; state < BINDING_STATE_COUNT; state++)
        g_tree_unref(index->trees[state]);
    g_hash_table_unref(index->entries);
    g_free(index);
}

void queue_index_remove(QueueIndex *index, const Binding *binding)
{
    const Entry *entry = g_hash_table_lookup(index->entries, binding);
    if (entry) {
        g_tree_remove(index->trees[entry->state], entry);
        g_hash_table_remove(index->entries, binding);
    }
}

void queue_index_put(QueueIndex *index, const Binding *binding)
{
    queue_index_remove(index, binding);
    Entry *entry = g_new(Entry, 1);
    *entry =
        (Entry){binding->spec.turn, binding, binding_namespace(binding), binding->status.state};
    g_hash_table_insert(index->entries, (void *)binding, entry);
    g_tree_insert(index->trees[entry->state], entry, NULL);
}

static GTreeNode **earliest(GTreeNode *heads[BINDING_STATE_COUNT])
{
    GTreeNode **best = NULL;
    for (GTreeNode **head = heads; head < heads + BINDING_STATE_COUNT; head++)
        if (*head && (!best || heap_key_precedes(g_tree_node_key(*head), g_tree_node_key(*best))))
            best = head;
    return best;
}

GPtrArray *queue_index_find(const QueueIndex *index, const QueueQuery *query)
{
    GTreeNode *heads[BINDING_STATE_COUNT] = {0};
    for (int state = 0; state < BINDING_STATE_COUNT; state++)
        if (query->states & 1U << state)
            heads[state] = query->after ? g_tree_upper_bound(index->trees[state], query->after)
                                        : g_tree_node_first(index->trees[state]);
    GPtrArray *found = g_ptr_array_new();
    for (GTreeNode **head; found->len < query->limit && (head = earliest(heads));) {
        const Entry *entry = g_tree_node_key(*head);
        if (!query->ns || entry->ns == query->ns)
            g_ptr_array_add(found, (void *)entry->binding);
        *head = g_tree_node_next(*head);
    }
    return found;
}
