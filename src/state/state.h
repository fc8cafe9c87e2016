/* state.h - what the engine holds. Only the engine's own files, and tests, include this.
 *
 * Changes come in two steps. A command or a timer alters the state and stirs the bindings that it
 * concerns; settling then tends them, and decides, until nothing moves. */
#ifndef BERTH_ENGINE_STATE_H
#define BERTH_ENGINE_STATE_H
#include "document/limits.h"
#include "explain/explain.h"
#include "model/policy_index.h"
#include "queue/pod_queue.h"
#include "queue/quota/quota.h"
#include "state/by_priority.h"
#include "state/catalog.h"
#include "state/taint_times.h"
#include "util/error.h"
#include "util/numbers.h"
#include "util/slab.h"

/* A cluster, with what the engine runs for it. */
typedef struct {
    Cluster *cluster;
    const ClusterSpec *bare_spec; /* for while it has no Cluster object */
    NodeScheduler *scheduler;
    GPtrArray *namespaces, *services, *budgets; /* that hold in it */
    bool nodes_changed;                         /* since its DaemonSets last looked */
    bool unsaved;
    Time down_since;
    TaintTimes taint_times;
    HeapKey failover;
    GPtrArray *planned; /* Node: where the pods of the binding that is starting go, last first */
    /* Shape to count: loaded replicas that the resourceSummary already includes. */
    GHashTable *presumed;
    GHashTable *budget_statuses; /* see budgets.c; NULL until one is needed */
    GPtrArray *node_orders;      /* see shortlist.c; NULL until one is needed */
    GHashTable *pod_messages;    /* Shape to why no node takes it; good until the nodes change */
    uint64_t pod_messages_version;
} Member;

/* What only a few nodes need. */
typedef struct {
    Node *node;
    TaintTimes taint_times;
    HeapKey storage_check;
    uint64_t drain_mark; /* a drain evicts the pods with lower serial numbers */
} NodeTimers;

/* In the order in which they fire at one instant. */
typedef enum {
    TIMERS_OF_PODS,
    TIMERS_OF_STORAGE,
    TIMERS_OF_FAILOVER,
    TIMERS_OF_BINDINGS,
    TIMERS_OF_DEPARTURES,
    TIMERS_OF_ARRIVALS,
    TIMER_KINDS
} TimerKind;

/* What a change of objects has put out of date. Bits. */
typedef enum {
    STALE_MEMBERS = 1 << 0,
    STALE_MEMBER_CATALOGS = 1 << 1,
    STALE_SHAPES = 1 << 2,
    STALE_POLICIES = 1 << 3,
    STALE_QUOTA = 1 << 4,
    STALE_NODES = 1 << 5,
} Stale;

enum { FREED_NODES_KEPT = 8 };

/* What has happened in this settling that could help those who wait. */
typedef struct {
    Node *nodes[FREED_NODES_KEPT]; /* that pods have left, or that came or changed */
    size_t node_count;
    bool elsewhere;            /* room opened in more places than that */
    GPtrArray *clusters;       /* where it opened since the last waking */
    bool room, arrivals;       /* likewise: for bindings */
    bool quota_heeds_arrivals; /* a job in some queue has had pod affinity or spread */
} QueueingHints;

typedef struct {
    const char *name, *cluster; /* NULL: nothing is traced */
    bool of_pod, first;
    bool is_open; /* the attempt that is kept is the one under way */
    Arena *arena;
    const void *explanation; /* PodExplanation or BindingExplanation */
} Trace;

typedef struct {
    bool tracking; /* there is a store, so changes are listed */
    Links entries, bindings;
    GArray *deleted;    /* Record */
    GPtrArray *waits;   /* WaitCount, perhaps repeated */
    GHashTable *shared; /* Shape or Object to the id of its record */
    int64_t last_shared_id;
    size_t expectations;
    struct Restoring *restoring;
    void (*free_restoring)(struct Restoring *restoring);
} Unsaved;

typedef struct {
    const Object *parent;
    const void *spec;
    const Shape *shape;
} LastShape;

struct Engine {
    Decoder *decoder;
    Pool *pool;
    EngineOptions options;
    const Object *scenario_object;
    const Scenario *scenario;
    uint64_t seed;

    Time now;
    Time epoch; /* the real time, since 1970, that time 0 stands for in a dump */
    Heap timers[TIMER_KINDS];
    size_t steps_done;
    uint64_t seq, serial, births, entered, reservations_made;
    bool loading, unsettled, halted;

    unsigned stale;
    Catalog catalog;
    GHashTable *arrivals_by_name; /* see arrivals.c; NULL until it is needed */
    PolicyIndex policies, overrides;
    const SchedulerConfig *default_config;
    LastShape last_shape;
    Footprint footprint;       /* for all members */
    GHashTable *numbered_pods; /* "web" to how many Pod objects are named like web-7 */
    bool labels_jobs;          /* some selector wants to see the names of Jobs on their pods */

    GPtrArray *members;      /* Member, by cluster id */
    GPtrArray *clusters;     /* that are not gone, by name */
    bool members_declared;   /* by Cluster objects, so that naming one does not make it */
    GHashTable *node_timers; /* Node to NodeCare */
    GPtrArray *draining;     /* NodeCare */
    ClusterScheduler *cluster_scheduler;

    Arena *slab_arena;
    Slab binding_slab, work_slab, pod_slab; /* reserved room is not among these pods */
    Links bindings;
    GHashTable *bindings_by_name, *bindings_by_workload_name;
    ByPriority *by_priority;
    Links vacating;           /* bindings with terminating pods */
    Links reservations;       /* in the order of the input */
    GTree *reservation_order; /* the same by their bindings' turns, to place a new one */
    BindingQueue binding_queue;
    PodQueue pod_queue;
    Quota *quota;
    GTree *asking_by_room; /* Binding, by turn: how much quota they ask for depends on free room */

    Links enqueued;          /* Binding: to be tended */
    GPtrArray *changed;      /* Binding: to be announced */
    GPtrArray *reconsidered; /* Binding: its hold was lifted in this settling */
    GHashTable *stops;       /* Binding to how often it was stopped in this settling; or NULL */
    int64_t instant_pods;    /* that have started and succeeded in it */
    QueueingHints hints;
    bool counts_for_budgets; /* some member has, now or once */
    int decision_depth;
    bool pods_go_first;  /* some that wait belong to a binding that outranks them */
    bool places_at_once; /* new pods do not wait in line: the room was counted for them */

    Tally tally;
    GHashTable *past_waits; /* of deleted bindings: see waits.h */
    GArray *costs;          /* ResourceCost */
    GArray *expectations;   /* Expectation */
    Trace trace;
    Unsaved unsaved;
};

#define FOR_EACH_IN(Type, item, array)                                                             \
    for (Type **item##_at = (Type **)(array)->pdata, *item;                                        \
         item##_at && item##_at < (Type **)(array)->pdata + (array)->len &&                        \
         (item = *item##_at, 1);                                                                   \
         item##_at++)
#define FOR_EACH_MEMBER(member, engine) FOR_EACH_IN (Member, member, (engine)->members)
#define FOR_EACH_BINDING(binding, engine)                                                          \
    LINKS_FOR_EACH (binding, (engine)->bindings, Binding, link)
#define FOR_EACH_POD(pod, work) LINKS_FOR_EACH (pod, (work)->pods, Pod, in_work)

static inline Member *member_of(const Engine *engine, const Cluster *cluster)
{
    return g_ptr_array_index(engine->members, cluster->id);
}

static inline Assignments assignments_in(const GArray *array)
{
    return (Assignments){(const Assignment *)array->data, array->len};
}

static inline ClusterList clusters_in(const GPtrArray *array)
{
    return (ClusterList){(Cluster *const *)array->pdata, array->len};
}

/* All in the index that select the workload, and perhaps others. */
static inline ObjectList policies_for(const Engine *engine, const PolicyIndex *index,
                                      const Object *workload)
{
    return engine->options.reference ? objects_in(index->all) : policy_index_find(index, workload);
}

/* Numbers the event, hands it on, and returns its number. */
uint64_t emit(Engine *engine, Event event);

/* Arms the timer, or with NEVER disarms it. A time in the past means now. */
void timer_set(Engine *engine, TimerKind kind, HeapKey *timer, Time at);

/* The choice of nodes within a binding's decision is part of that one. */
static inline void decision_begins(Engine *engine)
{
    if (engine->decision_depth++ == 0 && engine->options.on_decision)
        engine->options.on_decision(true, engine->options.context);
}

static inline void decision_ends(Engine *engine)
{
    if (--engine->decision_depth == 0 && engine->options.on_decision)
        engine->options.on_decision(false, engine->options.context);
}

void warn(Engine *engine, const char *cause, const Object *object, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
#endif
