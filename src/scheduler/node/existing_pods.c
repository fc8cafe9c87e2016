/* existing_pods.c - indexes each shape when it is first needed, and searches the index. */
#include "scheduler/node/existing_pods.h"

#include "util/random.h"

/* The index is keyed by hashes. A collision only adds a shape that does not match. */
typedef enum { BY_LABEL, BY_TERM, BY_PORT, BY_WIDE_TERM } KeyKind;

struct ExistingPodIndex {
    NodeTable *table;
    GHashTable *buckets; /* to a GPtrArray of Resident */
    size_t indexed;      /* how many of the table's residents are in the index */
    GPtrArray *gathered;
};

ExistingPodIndex *existing_pod_index_new(NodeTable *table)
{
    ExistingPodIndex *index = g_new(ExistingPodIndex, 1);
    *index = (ExistingPodIndex){
        .table = table,
        .buckets = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .gathered = g_ptr_array_new(),
    };
    return index;
}

void existing_pod_index_free(ExistingPodIndex *index)
{
    if (!index)
        return;
    g_hash_table_unref(index->buckets);
    g_ptr_array_unref(index->gathered);
    g_free(index);
}

static void *index_key(KeyKind kind, uintptr_t first, uintptr_t second)
{
    return GSIZE_TO_POINTER(hash_mix(hash_mix(kind, first), second));
}

static void *label_key(KeyKind kind, Sym key, Sym value)
{
    return index_key(kind, (uintptr_t)key, (uintptr_t)value);
}

static void add_to_index(ExistingPodIndex *index, void *key, Resident *resident)
{
    GPtrArray *residents = g_hash_table_lookup(index->buckets, key);
    if (!residents) {
        residents = g_ptr_array_sized_new(1);
        g_hash_table_insert(index->buckets, key, residents);
    }
    g_ptr_array_add(residents, resident);
}

/* Whatever a selector matches has one of the values of each In requirement. Returns the one with
 * the fewest shapes in the index, or NULL. */
static const Requirement *narrowest(ExistingPodIndex *index, const Selector *selector, KeyKind kind)
{
    const Requirement *best = NULL;
    size_t fewest = SIZE_MAX;
    FOR_EACH (requirement, selector->requirements) {
        if (requirement->op != OPERATOR_IN)
            continue;
        size_t count = 0;
        FOR_EACH (value, requirement->values) {
            const GPtrArray *residents =
                g_hash_table_lookup(index->buckets, label_key(kind, requirement->key, *value));
            count += residents ? residents->len : 0;
        }
        if (count < fewest) {
            fewest = count;
            best = requirement;
        }
    }
    return best;
}

static void index_terms(ExistingPodIndex *index, PodTerms terms, Resident *resident)
{
    FOR_EACH (term, terms) {
        if (!term->selector)
            continue;
        const Requirement *anchor = narrowest(index, term->selector, BY_TERM);
        if (!anchor) {
            add_to_index(index, index_key(BY_WIDE_TERM, 0, 0), resident);
            continue;
        }
        FOR_EACH (value, anchor->values)
            add_to_index(index, label_key(BY_TERM, anchor->key, *value), resident);
    }
}

static void catch_up(ExistingPodIndex *index)
{
    for (; index->indexed < index->table->residents->len; index->indexed++) {
        Resident *resident = index->table->residents->pdata[index->indexed];
        const Shape *shape = resident->shape;
        FOR_EACH (label, shape->labels)
            add_to_index(index, label_key(BY_LABEL, label->key, label->value), resident);
        FOR_EACH (port, shape->ports)
            add_to_index(index, index_key(BY_PORT, port->port, port->protocol), resident);
        if (shape->affinity) {
            index_terms(index, shape->affinity->required, resident);
            index_terms(index, shape->affinity->forbidden, resident);
            index_terms(index, shape->affinity->preferred, resident);
        }
    }
}

bool existing_pods_may_select(ExistingPodIndex *index, Labels labels)
{
    if (index->table->affinity_residents == 0)
        return false;
    catch_up(index);
    FOR_EACH (label, labels)
        if (g_hash_table_contains(index->buckets, label_key(BY_TERM, label->key, label->value)))
            return true;
    return g_hash_table_contains(index->buckets, index_key(BY_WIDE_TERM, 0, 0));
}

void existing_pods_start_search(ExistingPodIndex *index)
{
    index->table->searches++;
    index->gathered->len = 0;
}

static void gather(ExistingPodIndex *index, const GPtrArray *residents)
{
    for (size_t i = 0; residents && i < residents->len; i++) {
        Resident *resident = residents->pdata[i];
        if (resident->pods.first && resident->found_by != index->table->searches) {
            resident->found_by = index->table->searches;
            g_ptr_array_add(index->gathered, resident);
        }
    }
}

static void gather_by_key(ExistingPodIndex *index, const void *key)
{
    gather(index, g_hash_table_lookup(index->buckets, key));
}

void existing_pods_gather_selected(ExistingPodIndex *index, const Selector *selector)
{
    if (!selector)
        return;
    catch_up(index);
    const Requirement *anchor = narrowest(index, selector, BY_LABEL);
    if (!anchor) {
        gather(index, index->table->residents);
        return;
    }
    FOR_EACH (value, anchor->values)
        gather_by_key(index, label_key(BY_LABEL, anchor->key, *value));
}

void existing_pods_gather_selecting(ExistingPodIndex *index, Labels labels)
{
    catch_up(index);
    FOR_EACH (label, labels)
        gather_by_key(index, label_key(BY_TERM, label->key, label->value));
    gather_by_key(index, index_key(BY_WIDE_TERM, 0, 0));
}

void existing_pods_gather_using(ExistingPodIndex *index, HostPorts ports)
{
    catch_up(index);
    FOR_EACH (port, ports)
        gather_by_key(index, index_key(BY_PORT, port->port, port->protocol));
}

const GPtrArray *existing_pods_gathered(const ExistingPodIndex *index)
{
    return index->gathered;
}
