/* node_history.c - the random steps of a history, and the loop that takes them. */
#include "scheduler/node_history.h"

#include "scheduler/registry.h"

#include <inttypes.h>

static bool chance(History *history, int percent)
{
    return generate_chance(&history->generator, percent);
}

static int below(History *history, size_t count)
{
    return generate_below(&history->generator, count);
}

static void *any_of(History *history, const GPtrArray *items)
{
    return items->len ? items->pdata[below(history, items->len)] : NULL;
}

static Node *any_node(History *history)
{
    size_t count = history->cluster->node_count;
    return count ? cluster_nodes(history->cluster)[below(history, count)] : NULL;
}

static Pool *pool_of(const History *history)
{
    return history->generator.fleet->decoder.pool;
}

static Pod *new_pod(History *history, const Shape *shape)
{
    Object *object = ARENA_NEW(pool_arena(pool_of(history)), Object, 1);
    Pod *pod = ARENA_NEW(pool_arena(pool_of(history)), Pod, 1);
    object->name = pool_sym_printf(pool_of(history), "pod-%" PRIu64, ++history->serial);
    *pod = (Pod){.shape = shape,
                 .object = object,
                 .timer.order = history->serial,
                 .started = NO_TIME,
                 .state = POD_PENDING};
    return pod;
}

static void start(History *history, Pod *pod, Node *node, PodState state)
{
    pod->state = (uint8_t)state;
    pod->started = chance(history, 5) ? NO_TIME : below(history, 20);
    cluster_bind(history->cluster, pod, node);
    g_ptr_array_add(history->bound, pod);
}

static void terminate(History *history, Pod *pod, bool preempted)
{
    cluster_unbind(history->cluster, pod);
    pod->state = POD_TERMINATING;
    pod->preempted = preempted;
    cluster_bind(history->cluster, pod, pod->node);
}

static void end(History *history, Pod *pod)
{
    cluster_unbind(history->cluster, pod);
    g_ptr_array_remove_fast(history->bound, pod);
}

/* One attempt, as the engine makes it. A preemptor goes on waiting. */
static void attempt(History *history, Pod *pod)
{
    g_autoptr(GPtrArray) victims = g_ptr_array_new();
    ask_message(history, pod);
    if (chance(history, 8))
        ask_explanation(history, pod);
    Node *node = ask_choice(history, pod);
    if (node) {
        start(history, pod, node, POD_RUNNING);
        return;
    }
    PreemptionResult result = ask_preemption(history, pod, &node, victims);
    for (guint i = 0; i < victims->len; i++)
        terminate(history, victims->pdata[i], true);
    if (result != PREEMPTION_WAIT)
        cluster_nominate(history->cluster, pod, node);
    if (pod->nominated)
        g_ptr_array_add(history->waiting, pod);
}

static void pods_arrive(History *history)
{
    const Shape *shape = any_of(history, history->shapes);
    for (int left = chance(history, 20) ? 1 + below(history, 12) : 1; left > 0; left--)
        attempt(history, new_pod(history, shape));
}

static void daemon_arrives(History *history)
{
    Pod *pod = new_pod(history, any_of(history, history->shapes));
    pod->tied = true;
    pod->node = any_node(history);
    attempt(history, pod);
}

/* A pod from a dump, or reserved room, bypasses the scheduler and can overcommit a node. */
static void pod_is_imposed(History *history)
{
    Node *node = any_node(history);
    if (node)
        start(history, new_pod(history, any_of(history, history->shapes)), node,
              chance(history, 20) ? POD_RESERVED : POD_RUNNING);
}

static void nominated_pod_retries(History *history)
{
    Pod *pod = any_of(history, history->waiting);
    if (!pod)
        return;
    g_ptr_array_remove_fast(history->waiting, pod);
    if (chance(history, 15))
        cluster_nominate(history->cluster, pod, NULL);
    else
        attempt(history, pod);
}

static void pod_terminates(History *history)
{
    Pod *pod = any_of(history, history->bound);
    if (pod && pod->state == POD_RUNNING)
        terminate(history, pod, false);
}

static void pods_leave(History *history)
{
    for (int left = 1 + below(history, 3); left > 0 && history->bound->len; left--)
        end(history, any_of(history, history->bound));
}

static void victims_leave(History *history)
{
    for (guint i = history->bound->len; i-- > 0;)
        if (((Pod *)history->bound->pdata[i])->state == POD_TERMINATING)
            end(history, history->bound->pdata[i]);
}

/* More changes than the journal holds. */
static void pods_churn(History *history)
{
    for (int left = 200; left > 0 && history->cluster->node_count; left--) {
        pod_is_imposed(history);
        end(history, any_of(history, history->bound));
    }
}

/* The engine does not retry a pending pod after a change that these two hints rule out. */
static void pending_pod_sees_a_change(History *history)
{
    const Shape *shape = any_of(history, history->shapes);
    Pod *pod = any_of(history, history->bound);
    if (!pod || !ask_whether_stuck(history, shape))
        return;
    if (chance(history, 50)) {
        end(history, pod);
        if (!node_scheduler_queueing_hint(history->fast, shape, pod->node))
            expect_stuck(history, shape, "the exit was to be of no help");
    } else if (shape_only_gains_from_exits(shape, history->cluster)) {
        pod_is_imposed(history);
        expect_stuck(history, shape, "no arrival was to be of help");
    }
}

static void room_is_counted(History *history)
{
    int32_t enough = chance(history, 40) ? INT32_MAX : 1 + below(history, 40);
    ask_room(history, any_of(history, history->shapes), enough);
}

static void shape_is_replaced(History *history)
{
    guint place = below(history, history->shapes->len);
    history->shapes->pdata[place] = (void *)generate_shape(&history->generator);
}

static void node_joins(History *history)
{
    Sym name;
    size_t number = below(history, history->cluster->node_count + 1);
    do
        name = pool_sym_printf(pool_of(history), "node-%zu", number++);
    while (cluster_find_node(history->cluster, name));
    cluster_add_node(history->cluster, generate_node(&history->generator, name));
}

static void node_changes(History *history)
{
    Node *node = any_node(history);
    if (!node)
        return;
    const Object *object = generate_node(&history->generator, node->object->name);
    node->outage = chance(history, 15) ? OUTAGE_OUT_OF_SERVICE : OUTAGE_NONE;
    cluster_update_node(node, object, ((const NodeSpec *)object->spec)->taints);
}

/* It keeps its topology domains, so the caches follow the change. */
static void node_changes_in_place(History *history)
{
    Node *node = any_node(history);
    if (!node)
        return;
    Pool *pool = pool_of(history);
    Object object = *generate_node(&history->generator, node->object->name);
    Sym key = pool_sym(pool, "generation");
    object.labels = chance(history, 50) ? node->object->labels
                                        : labels_with(pool, node->object->labels, key,
                                                      labels_get(object.labels, key));
    node->outage = chance(history, 15) ? OUTAGE_OUT_OF_SERVICE : OUTAGE_NONE;
    cluster_update_node(node, arena_copy(pool_arena(pool), &object, sizeof object),
                        ((const NodeSpec *)object.spec)->taints);
}

static void node_leaves(History *history)
{
    Node *node = any_node(history);
    if (!node)
        return;
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        end(history, pod);
    while (node->nominees) {
        g_ptr_array_remove_fast(history->waiting, node->nominees->data);
        cluster_nominate(history->cluster, node->nominees->data, NULL);
    }
    cluster_remove_node(node);
}

static void replace(SelectorIndex *index, ObjectRef *place, const Object *next)
{
    if (*place)
        selector_index_remove(index, *place);
    *place = next;
    selector_index_add(index, next, (uintptr_t)place);
}

static void settings_change(History *history)
{
    Cluster *cluster = history->cluster;
    cluster_configure(cluster, generate_settings(&history->generator));
    replace(cluster->catalog.namespaces, &history->team, generate_team(&history->generator));
}

static void services_change(History *history)
{
    for (size_t i = 0; i < G_N_ELEMENTS(history->services); i++)
        if (!history->services[i] || chance(history, 50))
            replace(history->cluster->catalog.services, &history->services[i],
                    generate_service(&history->generator));
    /* Under hard default constraints a Service bears on a filter. */
    FOR_EACH (profile, history->cluster->catalog.config->profiles)
        FOR_EACH (constraint, profile->default_spread)
            if (constraint->hard)
                cluster_forget_verdicts(history->cluster);
}

static void budgets_change(History *history)
{
    for (size_t i = 0; i < HISTORY_BUDGETS && history->has_budgets; i++) {
        if (!history->budgets[i] || chance(history, 20))
            replace(history->cluster->catalog.budgets, &history->budgets[i],
                    generate_budget(&history->generator));
        history->allowed[i] = below(history, 3);
    }
}

/* A change to the domains of a node or to the settings empties the caches, and so is rare. */
static const struct {
    int share;
    void (*take)(History *history);
} steps[] = {
    {120, pods_arrive},
    {6, daemon_arrives},
    {15, pod_is_imposed},
    {25, nominated_pod_retries},
    {10, pod_terminates},
    {45, pods_leave},
    {8, victims_leave},
    {1, pods_churn},
    {20, pending_pod_sees_a_change},
    {30, room_is_counted},
    {8, shape_is_replaced},
    {2, node_joins},
    {2, node_changes},
    {2, node_changes_in_place},
    {2, node_leaves},
    {1, settings_change},
    {6, budgets_change},
    {4, services_change},
};

static void take_step(History *history)
{
    static void (*const turnover[])(History *) = {node_joins, node_changes_in_place, node_leaves};
    while (history->generator.topics & TOPIC_TURNOVER && chance(history, 25))
        turnover[below(history, G_N_ELEMENTS(turnover))](history);
    int total = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        total += steps[i].share;
    size_t step = 0;
    for (int draw = below(history, total); draw >= steps[step].share; step++)
        draw -= steps[step].share;
    steps[step].take(history);
}

static int32_t allowed_by(G_GNUC_UNUSED const Cluster *cluster, const Object *budget, void *context)
{
    const History *history = context;
    return history->allowed[budget != history->budgets[0]];
}

static PodName name_by_serial(const Pod *pod)
{
    PodName name;
    g_snprintf(name.text, sizeof name.text, "pod-%d", (int)pod->timer.order);
    return name;
}

static void begin(History *history, const HistoryPlan *plan, uint64_t seed)
{
    history->generator = (Generator){test_fleet_new(), {seed}, plan->topics};
    history->generator.fleet->decoder.plugins = plan->registry->plugin_infos;
    history->cluster = cluster_new(SYM_DEFAULT, 0, seed % 3 ? 0 : seed);
    history->has_budgets = seed % 4 != 0;
    history->shapes = g_ptr_array_new();
    history->bound = g_ptr_array_new();
    history->waiting = g_ptr_array_new();

    NodeSchedulerOptions options = {.registry = plan->registry,
                                    .disruptions_allowed = allowed_by,
                                    .name_pod = name_by_serial,
                                    .context = history};
    history->fast = node_scheduler_new(history->cluster, &options);
    options.reference = true;
    history->reference = node_scheduler_new(history->cluster, &options);

    settings_change(history);
    services_change(history);
    budgets_change(history);
    for (int left = plan->nodes - below(history, plan->nodes * 3 / 4); left > 0; left--)
        node_joins(history);
    for (int left = plan->shapes - below(history, plan->shapes * 3 / 4); left > 0; left--)
        g_ptr_array_add(history->shapes, (void *)generate_shape(&history->generator));
}

static void finish(History *history)
{
    node_scheduler_free(history->fast);
    node_scheduler_free(history->reference);
    cluster_free(history->cluster);
    g_ptr_array_unref(history->shapes);
    g_ptr_array_unref(history->bound);
    g_ptr_array_unref(history->waiting);
    test_fleet_free(history->generator.fleet);
}

char *history_run(const HistoryPlan *plan, uint64_t seed, HistoryStats *stats)
{
    History history = {.stats = stats};
    begin(&history, plan, seed);
    int taken = 0;
    for (; taken < plan->steps && !history.disagreement; taken++) {
        take_step(&history);
        if (plan->sabotage)
            plan->sabotage(&history);
    }
    expect_ties_in_order(&history);
    expect_consistent_requests(&history);
    finish(&history);
    g_autofree char *found = history.disagreement;
    return found ? g_strdup_printf("seed %" PRIu64 ", step %d: %s", seed, taken, found) : NULL;
}
