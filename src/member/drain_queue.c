/* drain_queue.c - a budget gives one answer for all its pods that are ready, and one for the
 * others. So it wakes only the first of each line, whose eviction wakes the next. */
#include "member/drain_queue.h"

#include "member/budgets.h"
#include "util/random.h"

typedef struct {
    uint64_t drain_mark, serial;
} Turn;

typedef struct {
    Turn turn;
    Pod *pod;
    GSequenceIter *place; /* among the due, or in a line; NULL if several budgets cover it */
} Eviction;

typedef struct {
    const Cluster *cluster;
    const Object *budget;
    GSequence *lines[2]; /* Eviction, by whether its pod is ready */
} Refused;

struct DrainQueue {
    GHashTable *evictions; /* by Pod */
    GHashTable *refused;   /* of Refused */
    GSequence *due;        /* Eviction */
    Turn reached;          /* by the round that is under way; else zeros */
};

static int by_turn(const void *left, const void *right, G_GNUC_UNUSED void *context)
{
    const Turn *a = left, *b = right;
    if (a->drain_mark != b->drain_mark)
        return a->drain_mark < b->drain_mark ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

static guint hash_refused(const void *data)
{
    const Refused *refused = data;
    return (guint)hash_mix((uintptr_t)refused->cluster, (uintptr_t)refused->budget);
}

static gboolean is_same_refused(const void *left, const void *right)
{
    const Refused *a = left, *b = right;
    return a->cluster == b->cluster && a->budget == b->budget;
}

static void free_refused(void *data)
{
    Refused *refused = data;
    g_sequence_free(refused->lines[0]);
    g_sequence_free(refused->lines[1]);
    g_free(refused);
}

DrainQueue *drain_queue_new(void)
{
    DrainQueue queue = {
        .evictions = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .refused = g_hash_table_new_full(hash_refused, is_same_refused, free_refused, NULL),
        .due = g_sequence_new(NULL)};
    return g_memdup2(&queue, sizeof queue);
}

void drain_queue_free(DrainQueue *queue)
{
    g_hash_table_unref(queue->evictions);
    g_hash_table_unref(queue->refused);
    g_sequence_free(queue->due);
    g_free(queue);
}

static void move_to(GSequence *line, Eviction *eviction)
{
    g_clear_pointer(&eviction->place, g_sequence_remove);
    if (line)
        eviction->place = g_sequence_insert_sorted(line, eviction, by_turn, NULL);
}

static Eviction *first_after(GSequence *line, Turn turn)
{
    GSequenceIter *at = g_sequence_search(line, &turn, by_turn, NULL);
    return g_sequence_iter_is_end(at) ? NULL : g_sequence_get(at);
}

void drain_queue_add(DrainQueue *queue, Pod *pod, uint64_t drain_mark)
{
    Eviction *eviction =
        g_memdup2(&(Eviction){{drain_mark, pod->timer.order}, .pod = pod}, sizeof *eviction);
    g_hash_table_insert(queue->evictions, pod, eviction);
    move_to(queue->due, eviction);
}

bool drain_queue_remove(DrainQueue *queue, const Pod *pod)
{
    Eviction *eviction = g_hash_table_lookup(queue->evictions, pod);
    if (!eviction)
        return false;
    move_to(NULL, eviction);
    return g_hash_table_remove(queue->evictions, pod);
}

Pod *drain_queue_next(DrainQueue *queue)
{
    const Eviction *next = first_after(queue->due, queue->reached);
    queue->reached = next ? next->turn : (Turn){0};
    return next ? next->pod : NULL;
}

static GSequence *line_for(DrainQueue *queue, const Pod *pod, const Object *budget)
{
    Refused key = {pod->work->cluster, .budget = budget};
    Refused *refused = g_hash_table_lookup(queue->refused, &key);
    if (!refused) {
        refused = g_memdup2(&key, sizeof key);
        refused->lines[0] = g_sequence_new(NULL);
        refused->lines[1] = g_sequence_new(NULL);
        g_hash_table_add(queue->refused, refused);
    }
    return refused->lines[pod->ready];
}

void drain_queue_refuse(DrainQueue *queue, const Pod *pod)
{
    g_autoptr(GPtrArray) budgets = g_ptr_array_new();
    budgets_find_covering(pod->work->cluster, pod->shape, budgets);
    move_to(budgets->len == 1 ? line_for(queue, pod, budgets->pdata[0]) : NULL,
            g_hash_table_lookup(queue->evictions, pod));
}

static void wake_first_after(DrainQueue *queue, GSequence *line, Turn turn)
{
    Eviction *first = first_after(line, turn);
    if (first)
        move_to(queue->due, first);
}

/* The first of a line may have had its turn in this round, and then waits for the next. */
static void wake_lines(G_GNUC_UNUSED void *key, void *refused, void *context)
{
    DrainQueue *queue = context;
    for (int ready = 0; ready < 2; ready++) {
        GSequence *line = ((const Refused *)refused)->lines[ready];
        wake_first_after(queue, line, (Turn){0});
        if (queue->reached.drain_mark > 0)
            wake_first_after(queue, line, queue->reached);
    }
}

void drain_queue_wake(DrainQueue *queue, const Cluster *cluster, const Shape *shape)
{
    g_autoptr(GPtrArray) budgets = g_ptr_array_new();
    budgets_find_covering(cluster, shape, budgets);
    FOR_EACH_IN (const Object, budget, budgets) {
        Refused *refused =
            g_hash_table_lookup(queue->refused, &(Refused){cluster, .budget = budget});
        if (refused)
            wake_lines(NULL, refused, queue);
    }
}

void drain_queue_wake_all(DrainQueue *queue)
{
    g_hash_table_foreach(queue->refused, wake_lines, queue);
}
