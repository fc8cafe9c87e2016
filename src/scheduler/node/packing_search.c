/* packing_search.c - keeps, for each state, the most pods of the largest set that the nodes so far
 * can hold beside those that the state stands for. */
#include "scheduler/node/packing_search.h"

#include "model/node_table.h"
#include "util/numbers.h"

enum { MOST_SETS = 9, UNREACHED = -1 }; /* each set but the largest at least doubles the states */
G_STATIC_ASSERT(1 << MOST_SETS > MOST_PACKING_STATES);

typedef struct {
    unsigned set;
    const Shape *shape;
    int32_t count;
    int32_t stride; /* what one of its pods adds to a state */
    int32_t room;   /* by itself, on the node that is being added */
    int32_t pods;   /* of the way of filling that node that is being tried */
} Part;

/* The best way to a state, by what it adds on one node. */
typedef struct {
    int32_t largest; /* the pods of that set on all nodes so far, or UNREACHED */
    int32_t from;    /* the state before this node */
} Step;

typedef struct {
    NodeScheduler *scheduler;
    Part parts[MOST_SETS]; /* the largest is last */
    size_t part_count;
    int32_t states;
    int32_t lowest_priority;
    GPtrArray *nodes; /* so far */
    GArray *steps;    /* Step: a row of states before the first node, and one after each */
} Search;

static size_t largest_of(Components components, SetMask sets)
{
    size_t largest = components.count;
    for (size_t set = 0; set < components.count; set++)
        if (set_mask_has(sets, set) && (largest == components.count ||
                                        components.at[set].count > components.at[largest].count))
            largest = set;
    return largest;
}

int64_t packing_states(Components components, SetMask sets)
{
    size_t largest = largest_of(components, sets);
    int64_t states = 1;
    for (size_t set = 0; set < components.count; set++)
        if (set_mask_has(sets, set) && set != largest)
            states = amount_times(states, (int64_t)components.at[set].count + 1);
    return states;
}

static void add_part(Search *search, Components components, size_t set, int32_t stride)
{
    const Component *component = &components.at[set];
    search->parts[search->part_count++] =
        (Part){(unsigned)set, component->shape, component->count, .stride = stride};
    search->lowest_priority = MIN(search->lowest_priority, component->shape->priority);
}

static void add_parts(Search *search, Components components, SetMask sets)
{
    size_t largest = largest_of(components, sets);
    for (size_t set = 0; set < components.count; set++) {
        if (!set_mask_has(sets, set) || set == largest)
            continue;
        add_part(search, components, set, search->states);
        search->states *= components.at[set].count + 1;
    }
    add_part(search, components, largest, 0);
}

static Step *row_after(const Search *search, size_t nodes)
{
    return &g_array_index(search->steps, Step, nodes * (size_t)search->states);
}

static int32_t pods_in(int32_t state, const Part *part)
{
    return state / part->stride % (part->count + 1);
}

/* What the node has left of the resource once the parts before this one have their pods. */
static Sum free_for(const Search *search, const Part *part, const Node *node, Sym resource)
{
    Sum free = node_free(node, resource);
    for (const GSList *each = node->nominees; each; each = each->next) {
        const Shape *nominee = ((const Pod *)each->data)->shape;
        if (nominee->priority >= search->lowest_priority)
            free -= amounts_get(nominee->request, resource);
    }
    for (const Part *earlier = search->parts; earlier < part; earlier++)
        free -= (Sum)earlier->pods * amounts_get(earlier->shape->request, resource);
    return free;
}

static int32_t room_beside_earlier(const Search *search, const Part *part, const Node *node)
{
    int64_t room = MIN(part->room, part->count);
    bool is_first = true;
    for (const Part *earlier = search->parts; earlier < part; earlier++)
        is_first &= earlier->pods == 0;
    FOR_EACH (amount, part->shape->request) {
        if (is_first || room == 0)
            break;
        Sum free = free_for(search, part, node, amount->resource);
        if (free < (Sum)room * amount->value &&
            node_scheduler_checks_resource(search->scheduler, part->shape, amount->resource))
            room = free > 0 ? (int64_t)free / amount->value : 0;
    }
    return (int32_t)room;
}

/* The state that the parts' pods lead to from this one, or UNREACHED if they are too many. */
static int32_t state_after(const Search *search, int32_t from)
{
    int32_t state = from;
    for (const Part *part = search->parts; part->stride; part++) {
        if (part->pods > 0 && pods_in(from, part) + part->pods > part->count)
            return UNREACHED;
        state += part->pods * part->stride;
    }
    return state;
}

static void take_filling(const Search *search, const Part *largest)
{
    const Step *before = row_after(search, search->nodes->len - 1);
    Step *after = row_after(search, search->nodes->len);
    for (int32_t from = 0; from < search->states; from++) {
        int32_t to = before[from].largest == UNREACHED ? UNREACHED : state_after(search, from);
        int64_t pods = lesser((int64_t)before[from].largest + largest->pods, largest->count);
        if (to != UNREACHED && pods > after[to].largest)
            after[to] = (Step){(int32_t)pods, from};
    }
}

/* Tries each number of pods of this part, with each way of filling the rest of the node. */
static void try_fillings(Search *search, Part *part, const Node *node)
{
    int32_t room = room_beside_earlier(search, part, node);
    if (!part->stride) {
        part->pods = room;
        take_filling(search, part);
        return;
    }
    for (part->pods = 0; part->pods <= room; part->pods++)
        try_fillings(search, part + 1, node);
}

static void add_row(Search *search)
{
    g_array_set_size(search->steps, (search->nodes->len + 1) * (guint)search->states);
    Step *row = row_after(search, search->nodes->len);
    for (int32_t state = 0; state < search->states; state++)
        row[state] = (Step){UNREACHED, 0};
}

/* Takes the rooms of one node, and returns the first of the next. Their `set` numbers a part. */
static const NodeShare *add_node(Search *search, const NodeShare *room, const NodeShare *end)
{
    Node *node = room->node;
    for (size_t i = 0; i < search->part_count; i++)
        search->parts[i].room = 0;
    for (; room < end && room->node == node; room++)
        search->parts[room->set].room = room->pods;
    g_ptr_array_add(search->nodes, node);
    add_row(search);
    try_fillings(search, search->parts, node);
    return room;
}

static bool is_solved(const Search *search)
{
    return row_after(search, search->nodes->len)[search->states - 1].largest ==
           search->parts[search->part_count - 1].count;
}

static void list_shares(const Search *search, GArray *shares)
{
    int32_t state = search->states - 1;
    for (size_t nodes = search->nodes->len; nodes > 0; nodes--) {
        Step step = row_after(search, nodes)[state];
        int32_t largest = step.largest - row_after(search, nodes - 1)[step.from].largest;
        for (const Part *part = search->parts; part < search->parts + search->part_count; part++) {
            int32_t pods = part->stride ? pods_in(state - step.from, part) : largest;
            if (pods > 0)
                g_array_append_vals(
                    shares, &(NodeShare){search->nodes->pdata[nodes - 1], part->set, pods}, 1);
        }
        state = step.from;
    }
}

static int by_node(const void *left, const void *right)
{
    const Node *a = ((const NodeShare *)left)->node, *b = ((const NodeShare *)right)->node;
    return a == b ? 0 : node_wins_tie(a, b) ? -1 : 1;
}

bool packing_search(NodeScheduler *scheduler, Components components, SetMask sets, GArray *shares)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Step));
    Search search = {scheduler, .states = 1, .lowest_priority = INT32_MAX, nodes, steps};
    add_parts(&search, components, sets);
    g_autoptr(GArray) rooms = g_array_new(FALSE, FALSE, sizeof(NodeShare));
    for (unsigned i = 0; i < search.part_count; i++)
        node_scheduler_list_room(scheduler, search.parts[i].shape, i, rooms);
    g_array_sort(rooms, by_node);

    add_row(&search);
    row_after(&search, 0)->largest = 0;
    for (guint taken = 0; taken < rooms->len && !is_solved(&search);) {
        const NodeShare *all = (const NodeShare *)rooms->data;
        taken = (guint)(add_node(&search, all + taken, all + rooms->len) - all);
    }
    if (shares && is_solved(&search))
        list_shares(&search, shares);
    return is_solved(&search);
}
