/* state.h - what the engine holds. Only the folders from here to snapshot/, and tests, include
 * this.
 *
 * ObjectChanges come in two steps. A command or a timer alters the state and enqueues the bindings
 * that it bears on; settling then reconciles them, and decides, until nothing moves. */
#ifndef BERTH_STATE_STATE_H
#define BERTH_STATE_STATE_H
#include "manifest/fields/context.h"
#include "model/policy_index.h"
#include "model/scenario.h"
#include "state/admission.h"
#include "state/by_priority.h"
#include "state/handlers.h"
#include "state/member.h"
#include "state/tally.h"

/* In the order in which they fire at one instant. */
typedef enum {
    TIMERS_OF_AUTOSCALERS, /* first, so that a sync sees the fleet at rest */
    TIMERS_OF_PODS,
    TIMERS_OF_STORAGE,
    TIMERS_OF_OUTAGES,
    TIMERS_OF_ZONES,
    TIMERS_OF_FAILOVER,
    TIMERS_OF_BINDINGS,
    TIMERS_OF_CONTROLLERS,
    TIMERS_OF_CRON_JOBS,
    TIMERS_OF_DEPARTURES,
    TIMERS_OF_ARRIVALS,
    TIMER_KINDS
} TimerKind;

/* What a change of objects has put out of date. Bits. */
typedef enum {
    STALE_MEMBERS = 1 << 0,
    STALE_SCHEDULERS = 1 << 1, /* the settings of those in the members */
    STALE_SHAPES = 1 << 2,     /* these three tell what is among IntakePart's `changes` */
    STALE_POLICIES = 1 << 3,
    STALE_QUOTA = 1 << 4,
    STALE_NODES = 1 << 5,
    STALE_TAINT_POLICIES = 1 << 6,
    STALE_WAITING = 1 << 7,    /* any work that waits may have gained */
    STALE_ALL_SHAPES = 1 << 8, /* of every binding */
    STALE_SELECTORS = 1 << 9,  /* Services or budgets, for which only the reference wakes anybody */
} Stale;

typedef struct {
    const char *name, *cluster; /* NULL: nothing is traced */
    bool of_pod, first;
    bool is_open; /* the attempt that is kept is the one under way */
    Arena *arena;
    const void *explanation; /* PodExplanation or BindingExplanation */
} Tracing;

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

/* What override policies made of a workload, in the members that these of their rules target. */
typedef struct {
    const Object *workload;
    const ObjectRef *overrides;
    uint64_t rules;
    const Object *copy;
    Sym failure;
} RecentCopy;

enum { RECENT_COPIES = 64 };

/* Each of these is the part of the engine that belongs to one folder. */

typedef struct {
    LastShape last_shape;
    RecentCopy recent_copies[RECENT_COPIES];
    bool labels_jobs;        /* some selector wants to see the names of Jobs on their pods */
    GSList *default_classes; /* Object: each PriorityClass with globalDefault */
    LabelFiles *dependents;  /* Binding: see dependents.h; NULL until it is needed */
} TemplatesPart;

typedef struct {
    ClusterScheduler *scheduler;
    Time next_eviction_turn; /* in the taint manager's queue */
} PropagationPart;

/* `old` is NULL for an object that has come, and `next` for one that has gone. */
typedef struct {
    const Object *old, *next;
} ObjectChange;
typedef LIST(ObjectChange) ObjectChanges;

typedef struct {
    GArray *changes;     /* ObjectChange: of classes, policies and queues, since the last refresh */
    bool orders_changed; /* in this settling, see refresh_order_changed() */
    guint first_ordered;
    PolicyIndex policies, overrides;
    LabelFiles *cron_jobs; /* Entry: those of the control plane, as policies select them */
    /* Those of them whose last commands may have been refused, so that any change is worth a try.
     */
    GHashTable *restless_cron_jobs;
    GHashTable *numbered_pods; /* "web" to how many Pod objects are named like web-7 */
    Links pod_groups;          /* Roster */
    uint64_t entered;          /* objects, into the catalog */
    ObjectList overlays;       /* to be applied once the input has settled */
} IntakePart;

typedef struct {
    GHashTable *timers;      /* by Entry: see controller.c */
    GHashTable *jobs;        /* see cron_job_jobs.c */
    GHashTable *autoscalers; /* a binding's name to a GPtrArray of Entry */
    LabelFiles *rollouts;    /* Entry, under the Deployment that it names */
} ControllersPart;

struct Engine {
    Decoder *decoder;
    Pool *pool;
    EngineOptions options;
    const Handlers *handlers;
    const Object *scenario_object;
    const Scenario *scenario;
    uint64_t seed;

    Time now;
    Time epoch;     /* the real time, since 1970, that time 0 stands for in a dump */
    Time starts_at; /* the date of time 0, which may be up to a second before that */
    Heap timers[TIMER_KINDS];
    bool may_have_due_timer; /* false once settling has looked, until one is set for now */
    size_t steps_done;
    uint64_t seq, serial, births;
    bool loading, unsettled, halted;
    unsigned stale;

    Catalog catalog;
    GHashTable *members_by_name;  /* also those that are gone */
    GHashTable *arrivals_by_name; /* see arrivals.c; NULL until it is needed */

    Arena *slab_arena;
    Slab binding_slab, work_slab;
    Links bindings;
    GHashTable *bindings_by_name, *bindings_by_workload_name;
    GHashTable *set_stems; /* "web-side" to how many pod sets have named their pods so; or NULL */
    ByPriority *by_priority;

    /* Of the present settling. */
    Links enqueued;          /* Binding: to be reconciled */
    GPtrArray *changed;      /* Binding: to be announced */
    GPtrArray *reconsidered; /* Binding: it was loaded, or its hold was lifted */
    GHashTable *stops;       /* Binding to how often it was stopped; or NULL */
    int64_t instant_pods;    /* that have both started and succeeded */
    QueueingHints hints;
    int decision_depth;

    Tally tally;
    GHashTable *past_waits; /* of deleted bindings: see waits.h */
    GArray *costs;          /* ResourceCost */
    GArray *expectations;   /* Expectation */
    Tracing trace;
    Unsaved unsaved;

    TemplatesPart templates;
    MemberPart fleet;
    PropagationPart propagation;
    AdmissionPart admission;
    IntakePart intake;
    ControllersPart controllers;
};

#define FOR_EACH_IN(Type, item, array)                                                             \
    for (Type **item##_at = (Type **)(array)->pdata, *item;                                        \
         item##_at && item##_at < (Type **)(array)->pdata + (array)->len &&                        \
         (item = *item##_at, 1);                                                                   \
         item##_at++)
#define FOR_EACH_MEMBER(member, engine) FOR_EACH_IN (Member, member, (engine)->fleet.members)
#define FOR_EACH_BINDING(binding, engine)                                                          \
    LINKS_FOR_EACH (binding, (engine)->bindings, Binding, link)

static inline Member *member_of(const Engine *engine, const Cluster *cluster)
{
    return g_ptr_array_index(engine->fleet.members, cluster->id);
}

static inline bool cluster_is_up(const Cluster *cluster)
{
    return !cluster->down && !cluster->gone;
}

/* Whether the member makes of a pod template what the control plane would. */
static inline bool cluster_admits_plainly(const Cluster *cluster)
{
    return !cluster->has_own_admission && cluster->spec->features_off == 0;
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

/* The catalog of objects, and the indexes that follow it. */
void state_init_catalogs(Engine *engine);
void state_clear_catalogs(Engine *engine);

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
