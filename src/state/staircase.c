#include "state/staircase.h"

/* A pod that may be made to go, or a nominee that may be outranked. */
typedef struct {
    VictimRank rank;
    const Pod *pod;
} Leaver;

StairBuilder stair_builder_new(Exits exits)
{
    return (StairBuilder){.exits = exits,
                          .top = RANK_FREE,
                          .leavers = g_array_new(FALSE, FALSE, sizeof(Leaver)),
                          .steps = g_array_new(FALSE, FALSE, sizeof(FitItem))};
}

void stair_builder_clear(StairBuilder *builder)
{
    g_array_unref(builder->leavers);
    g_array_unref(builder->steps);
}

static VictimRank rank_by_priority(const Pod *pod)
{
    return (VictimRank){{pod->state == POD_RESERVED ? RANK_NEVER : pod->shape->priority}};
}

/* Few pods are on a node, and they mostly came in order. */
static void add_leaver(GArray *leavers, const Pod *pod, VictimRank rank)
{
    Leaver leaver = {rank, pod};
    g_array_append_val(leavers, leaver);
    Leaver *all = (Leaver *)leavers->data;
    size_t at = leavers->len - 1;
    for (; at > 0 && fit_turn_compare(&all[at - 1].rank, &leaver.rank) < 0; at--)
        all[at] = all[at - 1];
    all[at] = leaver;
}

/* The last to go comes first. */
static void find_leavers(StairBuilder *builder, const Node *node)
{
    g_array_set_size(builder->leavers, 0);
    if (builder->top == RANK_FREE)
        return;
    Exits exits = builder->exits;
    if (exits != EXITS_OF_NOMINEES)
        LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
            add_leaver(builder->leavers, pod,
                       exits == EXITS_OF_PODS ? rank_by_priority(pod) : victim_rank_of_pod(pod));
    for (GSList *each = node->nominees; each && exits != EXITS_OF_BINDINGS; each = each->next)
        add_leaver(builder->leavers, each->data, rank_by_priority(each->data));
}

/* What leaver number `last` frees while those before it stay. A reservation is charged the larger
 * of its two sides. */
static Sum freed_by(const StairBuilder *builder, size_t last, Sym resource)
{
    const Leaver *leavers = (const Leaver *)builder->leavers->data;
    const Pod *pod = leavers[last].pod;
    Sum own = amounts_get(pod->shape->request, resource), sides[2] = {0};
    if (!pod->reservation || builder->exits != EXITS_OF_BINDINGS)
        return own;
    for (size_t i = 0; i < last; i++)
        if (leavers[i].pod->reservation == pod->reservation)
            sides[leavers[i].pod->state == POD_RESERVED] +=
                amounts_get(leavers[i].pod->shape->request, resource);
    Sum after = MAX(sides[0], sides[1]);
    sides[pod->state == POD_RESERVED] += own;
    return MAX(sides[0], sides[1]) - after;
}

static void add_step(StairBuilder *builder, const Sum *room, VictimRank rank)
{
    FitItem step = {.turn = rank};
    for (size_t i = 0; i < ROOM_RESOURCES; i++)
        if ((step.point.at[i] = -sum_clamp(room[i])) >= 0)
            return; /* it holds no pod, and nor does any step below */
    step.point.at[STEP_UNTIL] = -RANK_NEVER;
    if (builder->steps->len > 0)
        g_array_index(builder->steps, FitItem, builder->steps->len - 1).point.at[STEP_UNTIL] =
            -rank.at[0];
    g_array_append_val(builder->steps, step);
}

void staircase_build(StairBuilder *builder, const Node *node)
{
    g_array_set_size(builder->steps, 0);
    find_leavers(builder, node);
    const Leaver *leavers = (const Leaver *)builder->leavers->data;
    Sum room[ROOM_RESOURCES];
    for (size_t i = 0; i < ROOM_RESOURCES; i++) {
        const Stock *stock = node_stock_at(node, builder->stocks[i]);
        room[i] = builder->stocks[i].resource ? stock->allocatable - stock->charged : INT64_MAX;
        for (size_t j = 0; node->nominees && j < builder->leavers->len; j++)
            if (leavers[j].pod->nominated && builder->stocks[i].resource)
                room[i] -= freed_by(builder, j, builder->stocks[i].resource);
    }
    add_step(builder, room, (VictimRank){{RANK_FREE}});
    for (size_t j = builder->leavers->len; j-- > 0 && leavers[j].rank.at[0] <= builder->top;) {
        for (size_t i = 0; i < ROOM_RESOURCES; i++)
            if (builder->stocks[i].resource)
                room[i] += freed_by(builder, j, builder->stocks[i].resource);
        if (j == 0 || fit_turn_compare(&leavers[j].rank, &leavers[j - 1].rank) != 0)
            add_step(builder, room, leavers[j].rank);
    }
}
