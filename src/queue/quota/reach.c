/* reach.c - bounds what a pending job could get by preemption, without a search for victims.
 *
 * Each ClusterQueue keeps what its holders use as totals by priority. The bounds may be too high,
 * and are never too low. They do not fall for a job that is earlier in queue order. */
#include "queue/quota/cache.h"

/* The holders of one resource that the same jobs may preempt. */
typedef struct {
    HeapKey turn; /* first, as it is the key */
    Sum amounts[STANDING_COUNT];
} Level;

/* How much the borrowers of a tree hold at priorities below this one, if it is less than `asked`.
 */
typedef struct {
    int64_t below;
    Sum asked, amount;
} Borrowed;

static int from_last_in_order(const void *left, const void *right, void *unused)
{
    (void)unused;
    return heap_key_compare(right, left);
}

HeapKey reach_level(const QuotaNode *queue, int32_t priority, Time created)
{
    bool age_matters = queue->spec->within_queue == PREEMPT_LOWER_OR_NEWER;
    return (HeapKey){.priority = priority, .time = age_matters ? created : 0};
}

static void add_to_level(ResourceNode *resource_node, const HolderTally *tally, Sum amount)
{
    if (!resource_node->levels)
        resource_node->levels = g_tree_new_full(from_last_in_order, NULL, g_free, NULL);
    Level *level = g_tree_lookup(resource_node->levels, &tally->turn);
    if (!level) {
        level = g_new(Level, 1);
        *level = (Level){.turn = tally->turn};
        g_tree_insert(resource_node->levels, level, level);
    }
    level->amounts[tally->standing] += amount;
    resource_node->straddling += tally->straddles ? amount : 0;
    for (Standing standing = 0; standing < STANDING_COUNT; standing++)
        if (level->amounts[standing] > 0)
            return;
    g_tree_remove(resource_node->levels, level);
}

static void add_tally(const JobState *state, int sign)
{
    for (size_t i = 0; i < state->charge_count; i++)
        if (state->charges[i].amount > 0)
            add_to_level(state->charges[i].resource_node, &state->tally,
                         (Sum)sign * state->charges[i].amount);
}

void reach_add(const QuotaJob *holder)
{
    JobState *state = holder->state;
    if (!state->queue)
        return;
    HolderTally tally = {reach_level(state->queue, holder->priority, holder->created),
                         STANDING_LEAVING,
                         .straddles = state->victims_within > 0 && state->victims_elsewhere > 0};
    const QuotaJob *claimer = holder->evicted ? NULL : holder->claimed_by;
    if (claimer && claimer->cluster_queue == holder->cluster_queue) {
        HeapKey turn = reach_level(state->queue, claimer->priority, claimer->created);
        if (heap_key_precedes(&turn, &tally.turn))
            tally.turn = turn;
    } else if (!holder->evicted) {
        tally.standing = claimer ? STANDING_PROMISED : STANDING_STAYING;
    }
    state->tally = tally;
    add_tally(state, 1);
}

void reach_remove(const QuotaJob *holder)
{
    add_tally(holder->state, -1);
}

static GTreeNode *lowest_level(const ResourceNode *resource_node)
{
    return resource_node->levels ? g_tree_node_first(resource_node->levels) : NULL;
}

typedef struct {
    Sum staying; /* of the holders that nobody has claimed or evicted */
    Sum all;
} Gain;

/* What a job frees at most in its own queue, or at least `enough`. A leaving job frees only what
 * its claimers do not count on, unless they can count on another queue's job instead. One that is
 * promised to another queue goes only along with a job of that queue. */
static Gain own_gain(const ResourceNode *resource_node, const HeapKey *turn, bool reclaims,
                     Sum enough)
{
    const QuotaNode *queue = resource_node->quota_node;
    if (queue->spec->within_queue == PREEMPT_NEVER)
        return (Gain){0};
    HeapKey own = reach_level(queue, turn->priority, turn->time);
    Sum staying = 0, leaving = 0;
    for (GTreeNode *each = lowest_level(resource_node); each && staying < enough;
         each = g_tree_node_next(each)) {
        const Level *level = g_tree_node_key(each);
        if (queue->spec->within_queue != PREEMPT_ANY && !heap_key_precedes(&own, &level->turn))
            break;
        staying += level->amounts[STANDING_STAYING];
        leaving += level->amounts[STANDING_LEAVING];
        leaving += reclaims ? level->amounts[STANDING_PROMISED] : 0;
    }
    Sum unclaimed = resource_node->usage[USAGE_CHARGED] - resource_node->usage[USAGE_STAYING];
    return (Gain){staying, staying + MIN(leaving, unclaimed + resource_node->straddling)};
}

/* What the queue may have to yield of a resource, or at least `enough`. */
static Sum reclaimable(const QuotaNode *queue, const ResourceNode *like, int64_t below, Sum enough)
{
    if (queue->inactive || !queue_borrows(queue, USAGE_CHARGED))
        return 0;
    const ResourceNode *resource_node = quota_node_resource(queue, like->flavor, like->resource);
    Sum amount = 0;
    for (GTreeNode *each = resource_node ? lowest_level(resource_node) : NULL;
         each && amount < enough; each = g_tree_node_next(each)) {
        const Level *level = g_tree_node_key(each);
        if (level->turn.priority >= below)
            break;
        for (Standing standing = 0; standing < STANDING_COUNT; standing++)
            amount += level->amounts[standing];
    }
    return amount;
}

static Borrowed *borrowed_below(ResourceNode *root, int64_t below)
{
    if (!root->borrowed)
        root->borrowed = g_array_new(FALSE, FALSE, sizeof(Borrowed));
    if (root->borrowed_at != root->quota_node->tree->version)
        g_array_set_size(root->borrowed, 0);
    root->borrowed_at = root->quota_node->tree->version;
    for (guint i = 0; i < root->borrowed->len; i++)
        if (g_array_index(root->borrowed, Borrowed, i).below == below)
            return &g_array_index(root->borrowed, Borrowed, i);
    g_array_append_vals(root->borrowed, &(Borrowed){.below = below}, 1);
    return &g_array_index(root->borrowed, Borrowed, root->borrowed->len - 1);
}

/* Whether the other queues' jobs of a priority below this one may free so much. */
static bool others_may_yield(ResourceNode *resource_node, int64_t below, Sum amount)
{
    if (amount <= 0)
        return true;
    amount += reclaimable(resource_node->quota_node, resource_node, below, UNLIMITED);
    ResourceNode *root = resource_node;
    while (root->parent)
        root = root->parent;
    Borrowed *known = borrowed_below(root, below);
    if (known->amount >= known->asked && known->amount < amount) {
        *known = (Borrowed){below, .asked = 2 * amount};
        LINKS_FOR_EACH (queue, root->quota_node->tree->queues, QuotaNode, in_tree) {
            known->amount += reclaimable(queue, root, below, known->asked);
            if (known->amount >= known->asked)
                break;
        }
    }
    return known->amount >= amount;
}

int64_t reach_priority_limit(QuotaPreemption policy, const HeapKey *turn)
{
    if (policy == PREEMPT_NEVER || policy == PREEMPT_ANY)
        return policy == PREEMPT_ANY ? INT64_MAX : INT64_MIN;
    return (int64_t)turn->priority + (policy == PREEMPT_LOWER_OR_NEWER);
}

int64_t reach_limit_while_borrowing(const QuotaSpec *spec, const HeapKey *turn)
{
    int64_t below = reach_priority_limit(spec->while_borrowing, turn);
    return MIN(below, (int64_t)spec->borrowing_threshold + 1);
}

static bool is_within_borrowing_limit(const ResourceNode *resource_node, Sum amount)
{
    return resource_node->borrowing_limit == NO_QUOTA_LIMIT ||
           resource_node->usage[USAGE_CHARGED] + amount <=
               resource_node->nominal + resource_node->borrowing_limit;
}

static bool fits_below_root(const ResourceNode *resource_node, Sum amount)
{
    const ResourceNode *lowest_fit = resource_node_lowest_fit(resource_node, amount);
    return lowest_fit && lowest_fit->parent;
}

bool reach_may_preempt_for(const ResourceNode *resource_node, Sum amount)
{
    return amount <= resource_node->nominal || fits_below_root(resource_node, amount) ||
           resource_node->quota_node->spec->while_borrowing != PREEMPT_NEVER;
}

static bool reaches_by_borrowing(ResourceNode *resource_node, Sum amount, const HeapKey *turn)
{
    Sum lacking = amount - resource_node_available(resource_node, USAGE_CHARGED);
    if (lacking <= 0)
        return true;
    const QuotaSpec *spec = resource_node->quota_node->spec;
    bool reclaims = spec->while_borrowing != PREEMPT_NEVER;
    Gain own = own_gain(resource_node, turn, reclaims, amount);
    if (!reclaims)
        return own.all >= lacking && reach_may_preempt_for(resource_node, amount) &&
               amount <= own.staying + resource_node_available(resource_node, USAGE_STAYING);
    return (own.all >= amount || is_within_borrowing_limit(resource_node, amount - own.all)) &&
           others_may_yield(resource_node, reach_limit_while_borrowing(spec, turn),
                            lacking - own.all);
}

static bool reaches_by_reclaiming(ResourceNode *resource_node, Sum amount, const HeapKey *turn,
                                  Way way)
{
    Sum rest = amount - own_gain(resource_node, turn, true, amount).all;
    bool is_entitled =
        way == WAY_WITHIN_NOMINAL
            ? rest <= 0 || resource_node->usage[USAGE_CHARGED] + rest <= resource_node->nominal
            : fits_below_root(resource_node, amount) &&
                  (rest <= 0 || is_within_borrowing_limit(resource_node, rest));
    return is_entitled &&
           others_may_yield(resource_node,
                            reach_priority_limit(resource_node->quota_node->spec->reclaim, turn),
                            rest - resource_node_available(resource_node, USAGE_CHARGED));
}

Way reach_ways(const QuotaNode *queue)
{
    if (queue->spec->reclaim == PREEMPT_NEVER || queue->depth == 0)
        return WAY_WITHIN_NOMINAL;
    return queue->depth == 1 ? WAY_WITHIN_COHORT : WAY_COUNT;
}

/* Works the answer out, and keeps it. */
G_GNUC_NO_INLINE static bool learn(ResourceNode *resource_node, Sum amount, const HeapKey *level,
                                   Way way)
{
    KnownReach *known = &resource_node->reach[way];
    bool covers = ceiling_allows(resource_node, amount, level, way) &&
                  (way == WAY_BORROWING ? reaches_by_borrowing(resource_node, amount, level)
                                        : reaches_by_reclaiming(resource_node, amount, level, way));
    *(covers ? &known->covered : &known->refused) = amount;
    *(covers ? &known->covered_level : &known->refused_level) = *level;
    return covers;
}

/* Where the reach most often ends: with what is unused, since nobody in the queue may be evicted.
 */
static Sum likely_reach(const ResourceNode *resource_node, Way way)
{
    return way == WAY_BORROWING
               ? resource_node_available(resource_node, USAGE_CHARGED)
               : MAX(0, resource_node->nominal - resource_node->usage[USAGE_CHARGED]);
}

G_GNUC_NO_INLINE static void begin_learning(ResourceNode *resource_node, const HeapKey *level,
                                            Way way)
{
    if (!resource_node->reach)
        resource_node->reach = g_new0(KnownReach, WAY_COUNT);
    Sum likely = likely_reach(resource_node, way);
    resource_node->reach[way] =
        (KnownReach){.covered = way == WAY_BORROWING ? likely : 0,
                     .covered_level = {.priority = INT32_MIN, .time = INT64_MAX},
                     .refused = UNLIMITED,
                     .version = resource_node->quota_node->tree->version};
    learn(resource_node, likely + 1, level, way);
}

static const KnownReach *known_reach(ResourceNode *resource_node, const HeapKey *level, Way way)
{
    if (!resource_node->reach ||
        resource_node->reach[way].version != resource_node->quota_node->tree->version)
        begin_learning(resource_node, level, way);
    return &resource_node->reach[way];
}

int64_t reach_bound(ResourceNode *resource_node, const HeapKey *level, Way way)
{
    const KnownReach *known = known_reach(resource_node, level, way);
    return heap_key_precedes(level, &known->refused_level)
               ? INT64_MAX
               : (int64_t)MIN(known->refused - 1, INT64_MAX);
}

bool reach_covers(ResourceNode *resource_node, Sum amount, const HeapKey *level, Way way)
{
    if (amount == 0)
        return true;
    const KnownReach *known = known_reach(resource_node, level, way);
    if (amount >= known->refused && !heap_key_precedes(level, &known->refused_level))
        return false;
    if (amount <= known->covered && !heap_key_precedes(&known->covered_level, level))
        return true;
    return learn(resource_node, amount, level, way);
}

void reach_forget(ResourceNode *resource_node)
{
    for (Way way = 0; resource_node->reach && way < WAY_COUNT; way++)
        resource_node->reach[way].version = 0;
}

bool reach_covers_all(const QuotaNode *queue, FlavorRequests requests, const HeapKey *turn)
{
    HeapKey level = reach_level(queue, turn->priority, turn->time);
    for (Way way = 0; way < reach_ways(queue); way++) {
        bool covers = true;
        FOR_EACH (request, requests)
            covers = covers && reach_covers(request->resource_node, request->amount, &level, way);
        if (covers)
            return true;
    }
    return false;
}

static bool another_borrows(const QuotaNode *queue)
{
    CohortTree *tree = queue->tree;
    if (tree->borrowers_at != tree->version) {
        tree->borrowers_at = tree->version;
        tree->borrowers = 0;
        LINKS_FOR_EACH (other, tree->queues, QuotaNode, in_tree)
            tree->borrowers += queue_borrows(other, USAGE_CHARGED);
    }
    return tree->borrowers > queue_borrows(queue, USAGE_CHARGED);
}

bool reach_has_peers(const QuotaNode *queue, FlavorRequests requests)
{
    const QuotaSpec *spec = queue->spec;
    if (spec->within_queue > PREEMPT_LOWER)
        return true;
    if (spec->reclaim <= PREEMPT_LOWER || !another_borrows(queue))
        return false;
    const QuotaNode *lowest_fit = requests_lowest_fit(queue, requests);
    return spec->while_borrowing > PREEMPT_LOWER || (lowest_fit && lowest_fit->parent);
}
