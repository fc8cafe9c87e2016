/* node_history.h - a member whose nodes, pods and settings change at random, under two schedulers:
 * the fast one, and the reference that it must agree with. */
#ifndef BERTH_TESTS_SCHEDULER_NODE_HISTORY_H
#define BERTH_TESTS_SCHEDULER_NODE_HISTORY_H
#include "scheduler/node/scheduler.h"
#include "scheduler/node_generator.h"

enum { HISTORY_BUDGETS = 2 };

typedef struct History History;

typedef struct {
    unsigned topics;
    int nodes, shapes, steps; /* the most nodes and shapes; each history draws its own */
    const Registry *registry;
    void (*sabotage)(History *history); /* called after each step, or NULL */
} HistoryPlan;

/* What the histories came across, so that a test can tell that they were not idle. */
typedef struct {
    size_t placed, refused, preempted, waited, rooms, hopeless;
    GHashTable *filtered, *scored; /* names of the plugins that told two nodes apart */
} HistoryStats;

struct History {
    Generator generator;
    Cluster *cluster;
    NodeScheduler *fast, *reference;
    HistoryStats *stats;
    char *disagreement; /* the first */

    GPtrArray *shapes, *bound, *waiting;
    ObjectRef team, services[2], budgets[HISTORY_BUDGETS];
    int32_t allowed[HISTORY_BUDGETS];
    bool has_budgets;
    uint64_t serial;
};

/* NULL if the schedulers agreed throughout; else the first difference, which the caller frees. */
char *history_run(const HistoryPlan *plan, uint64_t seed, HistoryStats *stats);

/* Each asks both schedulers and records any difference: see node_questions.c. */
Node *ask_choice(History *history, const Pod *pod);
PreemptionResult ask_preemption(History *history, const Pod *pod, Node **node, GPtrArray *victims);
void ask_message(History *history, const Pod *pod);
void ask_explanation(History *history, const Pod *pod);
void ask_room(History *history, const Shape *shape, int32_t enough);
bool ask_whether_stuck(History *history, const Shape *shape); /* no node, even by preemption */
void expect_stuck(History *history, const Shape *shape, const char *promise);
void expect_ties_in_order(History *history);
void expect_consistent_requests(History *history);
#endif
