#include "state/roster.h"

#include "state/lookup.h"
#include "state/state.h"
#include "util/numbers.h"

#include <string.h>

typedef struct {
    Sym role;
    uint64_t position;
    const Object *pod;
} Seat;

static int by_role(const void *left, const void *right, G_GNUC_UNUSED void *context)
{
    const Seat *a = left, *b = right;
    return a->role != b->role ? strcmp(a->role, b->role) : COMPARE(a->position, b->position);
}

static int compare_terms(const Object *a, const Object *b)
{
    int order =
        g_strcmp0(labels_get(a->labels, SYM_QUEUE_NAME), labels_get(b->labels, SYM_QUEUE_NAME));
    return order ? order : membership_of(a)->total - membership_of(b)->total;
}

static int by_terms(const void *left, const void *right)
{
    const Seat *a = left, *b = right;
    int order = compare_terms(a->pod, b->pod);
    return order ? order : COMPARE(a->position, b->position);
}

Roster *roster_new(Binding *binding)
{
    Roster *roster = g_new(Roster, 1);
    *roster = (Roster){.binding = binding,
                       .by_role = g_tree_new_full(by_role, NULL, g_free, NULL),
                       .by_terms = g_tree_new(by_terms),
                       .sizes = g_hash_table_new(NULL, NULL),
                       .gates = g_hash_table_new(NULL, NULL)};
    return roster;
}

void roster_free(Roster *roster)
{
    if (!roster)
        return;
    g_tree_unref(roster->by_terms);
    g_tree_unref(roster->by_role);
    g_hash_table_unref(roster->sizes);
    g_hash_table_unref(roster->gates);
    g_free(roster);
}

Binding *roster_find_binding(const Engine *engine, const Entry *entry)
{
    const Object *pod = entry->stored.object;
    const Member *home = g_hash_table_lookup(engine->members_by_name, entry->cluster);
    Sym name = pool_sym_printf(engine->pool, "%s/%s-podgroup", pod->ns, membership_of(pod)->group);
    return lookup_binding(engine, name, home ? home->cluster : NULL);
}

Binding *roster_binding_of(const Engine *engine, const Target *target)
{
    if (target->kind != KIND_RESOURCE_BINDING)
        return NULL;
    g_autofree char *name = g_strconcat(target->ns, "/", target->name, NULL);
    Binding *binding = engine_find_binding(engine, name, target->cluster, NULL);
    return binding && binding->spec.roster ? binding : NULL;
}

int32_t roster_size(const Roster *roster)
{
    return g_tree_nnodes(roster->by_role);
}

int32_t roster_size_of(const Roster *roster, Sym role)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(roster->sizes, role));
}

int32_t roster_role_count(const Roster *roster)
{
    return (int32_t)g_hash_table_size(roster->sizes);
}

static void tally(GHashTable *counts, Sym key, int change)
{
    int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, key)) + change;
    if (count > 0)
        g_hash_table_insert(counts, (void *)key, GINT_TO_POINTER(count));
    else
        g_hash_table_remove(counts, key);
}

static void count(Roster *roster, const Object *pod, int change)
{
    tally(roster->sizes, membership_of(pod)->role, change);
    FOR_EACH (gate, ((const WorkloadSpec *)pod->spec)->template->gates)
        tally(roster->gates, *gate, change);
    roster->admitted += membership_of(pod)->was_admitted * change;
}

void roster_add(Roster *roster, Entry *entry, const Object *pod)
{
    Seat *seat = g_new(Seat, 1);
    *seat = (Seat){membership_of(pod)->role, entry->position, pod};
    g_tree_insert(roster->by_role, seat, entry);
    g_tree_insert(roster->by_terms, seat, entry);
    count(roster, pod, 1);
}

void roster_remove(Roster *roster, const Entry *entry, const Object *pod)
{
    Seat seat = {membership_of(pod)->role, entry->position, pod};
    g_tree_remove(roster->by_terms, &seat);
    g_tree_remove(roster->by_role, &seat);
    count(roster, pod, -1);
}

static int by_position(const void *left, const void *right)
{
    return COMPARE((*(Entry *const *)left)->position, (*(Entry *const *)right)->position);
}

GPtrArray *roster_entries(const Roster *roster)
{
    GPtrArray *entries = g_ptr_array_sized_new((guint)roster_size(roster));
    for (GTreeNode *node = g_tree_node_first(roster->by_terms); node; node = g_tree_node_next(node))
        g_ptr_array_add(entries, g_tree_node_value(node));
    g_ptr_array_sort(entries, by_position);
    return entries;
}

static const Seat *seat_at(GTreeNode *node)
{
    return g_tree_node_key(node);
}

Entry *roster_next(const Roster *roster, Sym role, uint64_t position)
{
    GTreeNode *node =
        g_tree_lower_bound(roster->by_role, &(Seat){.role = role, .position = position});
    return node && seat_at(node)->role == role ? g_tree_node_value(node) : NULL;
}

const Object *roster_first(const Roster *roster)
{
    GTreeNode *node = g_tree_node_first(roster->by_terms);
    return node ? seat_at(node)->pod : NULL;
}

const Object *roster_dissenter(const Roster *roster)
{
    GTreeNode *node = g_tree_node_last(roster->by_terms);
    const Object *last = node ? seat_at(node)->pod : NULL;
    return last && compare_terms(roster_first(roster), last) != 0 ? last : NULL;
}
