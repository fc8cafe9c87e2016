#include "scheduler/node/residents.h"

#include "util/random.h"

/* Residents are filed under hashes: a collision only adds a shape that does not match. */
typedef enum { BY_LABEL, BY_TERM, BY_PORT, BY_WIDE_TERM } Filing;

struct ResidentIndex {
    NodeTable *table;
    GHashTable *files; /* to a GPtrArray of Resident */
    size_t filed;      /* of the table's residents */
    GPtrArray *gathered;
};

ResidentIndex *resident_index_new(NodeTable *table)
{
    ResidentIndex *index = g_new(ResidentIndex, 1);
    *index = (ResidentIndex){
        .table = table,
        .files = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .gathered = g_ptr_array_new(),
    };
    return index;
}

void resident_index_free(ResidentIndex *index)
{
    if (!index)
        return;
    g_hash_table_unref(index->files);
    g_ptr_array_unref(index->gathered);
    g_free(index);
}

static void *heading(Filing filing, uintptr_t first, uintptr_t second)
{
    return GSIZE_TO_POINTER(hash_mix(hash_mix(filing, first), second));
}

static void *label_heading(Filing filing, Sym key, Sym value)
{
    return heading(filing, (uintptr_t)key, (uintptr_t)value);
}

static void file(ResidentIndex *index, void *under, Resident *resident)
{
    GPtrArray *residents = g_hash_table_lookup(index->files, under);
    if (!residents) {
        residents = g_ptr_array_sized_new(1);
        g_hash_table_insert(index->files, under, residents);
    }
    g_ptr_array_add(residents, resident);
}

/* A selector matches only what has one of the values of any In requirement. This picks the one
 * with the fewest residents under it, or NULL. */
static const Requirement *narrowest(ResidentIndex *index, const Selector *selector, Filing filing)
{
    const Requirement *best = NULL;
    size_t fewest = SIZE_MAX;
    FOR_EACH (requirement, selector->requirements) {
        if (requirement->op != OPERATOR_IN)
            continue;
        size_t count = 0;
        FOR_EACH (value, requirement->values) {
            const GPtrArray *residents =
                g_hash_table_lookup(index->files, label_heading(filing, requirement->key, *value));
            count += residents ? residents->len : 0;
        }
        if (count < fewest) {
            fewest = count;
            best = requirement;
        }
    }
    return best;
}

static void file_terms(ResidentIndex *index, PodTerms terms, Resident *resident)
{
    FOR_EACH (term, terms) {
        if (!term->selector)
            continue;
        const Requirement *anchor = narrowest(index, term->selector, BY_TERM);
        if (!anchor) {
            file(index, heading(BY_WIDE_TERM, 0, 0), resident);
            continue;
        }
        FOR_EACH (value, anchor->values)
            file(index, label_heading(BY_TERM, anchor->key, *value), resident);
    }
}

static void catch_up(ResidentIndex *index)
{
    for (; index->filed < index->table->residents->len; index->filed++) {
        Resident *resident = index->table->residents->pdata[index->filed];
        const Shape *shape = resident->shape;
        FOR_EACH (label, shape->labels)
            file(index, label_heading(BY_LABEL, label->key, label->value), resident);
        FOR_EACH (port, shape->ports)
            file(index, heading(BY_PORT, port->port, port->protocol), resident);
        if (shape->affinity) {
            file_terms(index, shape->affinity->required, resident);
            file_terms(index, shape->affinity->forbidden, resident);
            file_terms(index, shape->affinity->preferred, resident);
        }
    }
}

bool residents_may_select(ResidentIndex *index, Labels labels)
{
    if (index->table->affinity_residents == 0)
        return false;
    catch_up(index);
    FOR_EACH (label, labels)
        if (g_hash_table_contains(index->files, label_heading(BY_TERM, label->key, label->value)))
            return true;
    return g_hash_table_contains(index->files, heading(BY_WIDE_TERM, 0, 0));
}

void residents_start_search(ResidentIndex *index)
{
    index->table->searches++;
    index->gathered->len = 0;
}

static void gather(ResidentIndex *index, const GPtrArray *residents)
{
    for (size_t i = 0; residents && i < residents->len; i++) {
        Resident *resident = residents->pdata[i];
        if (resident->pods.first && resident->found_by != index->table->searches) {
            resident->found_by = index->table->searches;
            g_ptr_array_add(index->gathered, resident);
        }
    }
}

static void gather_under(ResidentIndex *index, const void *under)
{
    gather(index, g_hash_table_lookup(index->files, under));
}

void residents_gather_selected(ResidentIndex *index, const Selector *selector)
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
        gather_under(index, label_heading(BY_LABEL, anchor->key, *value));
}

void residents_gather_selecting(ResidentIndex *index, Labels labels)
{
    catch_up(index);
    FOR_EACH (label, labels)
        gather_under(index, label_heading(BY_TERM, label->key, label->value));
    gather_under(index, heading(BY_WIDE_TERM, 0, 0));
}

void residents_gather_using(ResidentIndex *index, HostPorts ports)
{
    catch_up(index);
    FOR_EACH (port, ports)
        gather_under(index, heading(BY_PORT, port->port, port->protocol));
}

const GPtrArray *residents_gathered(const ResidentIndex *index)
{
    return index->gathered;
}
