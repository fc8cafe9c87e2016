#include "scheduler/node/fit.h"

#include "util/vector.h"

#include <string.h>

/* Below this, a quotient of amounts is exact in doubles. */
#define EXACT_AMOUNTS (INT64_C(1) << 48)

/* Returns whether some node has just so much. */
VECTORIZED static bool refuse_below_brief(const uint16_t *free, uint16_t wanted,
                                          uint16_t *restrict penalties, size_t count)
{
    uint16_t nearest = UINT16_MAX;
    for (size_t i = 0; i < count; i++) {
        penalties[i] |= free[i] < wanted ? NODE_INFEASIBLE : 0;
        uint16_t distance = free[i] ^ wanted;
        nearest = MIN(nearest, distance);
    }
    return nearest == 0;
}

VECTORIZED static void refuse_below(const int64_t *free, int64_t wanted,
                                    uint16_t *restrict penalties, size_t count)
{
    for (size_t i = 0; i < count; i++)
        penalties[i] |= free[i] < wanted ? NODE_INFEASIBLE : 0;
}

/* The exact amounts are four times as long, so they are read only where the brief ones tie. */
static void refuse_short_nodes(const ResourceColumn *column, int64_t wanted, uint16_t *penalties)
{
    size_t count = column->snapshot->padded;
    uint16_t brief = brief_amount(wanted);
    bool is_exact = brief_amount(wanted - 1) < brief;
    for (size_t at = 0, length; at < count; at += length) {
        length = is_exact ? count : MIN(8 * NODE_BLOCK, count - at);
        if (refuse_below_brief(column->brief_free + at, brief, penalties + at, length) && !is_exact)
            refuse_below(column->free + at, wanted, penalties + at, length);
    }
}

void fit_refuse_nodes(NodeSnapshot *snapshot, Needs needs, uint16_t *penalties)
{
    FOR_EACH (need, needs) {
        const ResourceColumn *column = node_column(snapshot, need->key);
        if (need->amount > column->least_free)
            refuse_short_nodes(column, need->amount, penalties);
    }
}

/* Few processors convert 64-bit integers by the vector, but an amount can be written into the
 * mantissa of 2^52. The half keeps rounding errors from crossing a whole number. */
static inline double plus_half(int64_t amount)
{
    union {
        double number;
        int64_t bits;
    } sum = {0x1p52};
    sum.bits |= amount;
    return sum.number - (0x1p52 - 0.5);
}

VECTORIZED static void limit_by_quotients(const int64_t *free, int64_t wanted,
                                          int32_t *restrict rooms, size_t count)
{
    int64_t most = amount_times(wanted, INT32_MAX);
    double inverse = 1 / (double)wanted;
    for (size_t i = 0; i < count; i++) {
        int64_t amount = MAX(free[i], 0);
        int32_t room = (int32_t)(plus_half(MIN(amount, most)) * inverse);
        rooms[i] = MIN(rooms[i], room);
    }
}

void fit_limit_rooms(NodeSnapshot *snapshot, Needs needs, int32_t *rooms)
{
    FOR_EACH (need, needs) {
        const ResourceColumn *column = node_column(snapshot, need->key);
        if (column->most_allocatable < EXACT_AMOUNTS)
            limit_by_quotients(column->free, need->amount, rooms, snapshot->padded);
        else
            for (size_t i = 0; i < snapshot->count; i++)
                rooms[i] = (int32_t)MIN(rooms[i], MAX(column->free[i], 0) / need->amount);
    }
}

/* A need that some node may fall short of. */
typedef struct {
    ResourceColumn *column;
    int64_t amount;
} Scarcity;
typedef LIST(Scarcity) Scarcities;

/* Returns the most that a node of the block has. */
VECTORIZED static int64_t mark_short_nodes(const int64_t *free, int64_t wanted,
                                           uint8_t *restrict is_short)
{
    int64_t most = INT64_MIN;
    for (size_t i = 0; i < NODE_BLOCK; i++) {
        is_short[i] |= free[i] < wanted;
        most = MAX(most, free[i]);
    }
    return most;
}

static bool is_full(Scarcities scarce, size_t block)
{
    FOR_EACH (each, scarce)
        if (each->column->most_free[block] < each->amount)
            return true;
    return false;
}

static void list_block(const NodeSnapshot *snapshot, Scarcities scarce, size_t block, size_t most,
                       Shortlist *list)
{
    size_t first = block * NODE_BLOCK, count = MIN(NODE_BLOCK, snapshot->count - first);
    uint8_t is_short[NODE_BLOCK] = {0};
    FOR_EACH (each, scarce)
        each->column->most_free[block] =
            mark_short_nodes(each->column->free + first, each->amount, is_short);
    for (size_t i = 0; i < count && list->count < most; i++) {
        const uint8_t *next = is_short[i] ? memchr(is_short + i, 0, count - i) : is_short + i;
        if (!next)
            return;
        i = (size_t)(next - is_short);
        list->at[list->count++] = snapshot->nodes[first + i];
    }
}

void fit_shortlist(NodeSnapshot *snapshot, Needs needs, size_t most, Shortlist *list)
{
    Scarcity all[8]; /* leaving a need out only makes the list longer */
    Scarcities scarce = {all, 0};
    FOR_EACH (need, needs) {
        ResourceColumn *column = node_column(snapshot, need->key);
        if (need->amount > column->least_free && scarce.count < G_N_ELEMENTS(all))
            all[scarce.count++] = (Scarcity){column, need->amount};
    }
    most = MIN(most, LONGEST_SHORTLIST);
    list->count = 0;
    for (size_t block = 0; block * NODE_BLOCK < snapshot->count && list->count < most; block++)
        if (!is_full(scarce, block))
            list_block(snapshot, scarce, block, most, list);
    list->is_complete = list->count < most;
}
