/* member.h - what the engine keeps for each member, and for the fleet. Include state.h for it. */
#ifndef BERTH_STATE_MEMBER_H
#define BERTH_STATE_MEMBER_H
#include "queue/pod_queue.h"
#include "scheduler/node/scheduler.h"
#include "state/taint_times.h"
#include "util/slab.h"

typedef struct {
    Node *node;
    unsigned set;
} PlannedNode;

/* Told of each node that joins, changes or is about to leave. */
typedef struct NodeWatcher {
    void (*follow)(struct NodeWatcher *watcher, Node *node, bool is_deleted);
    Link link;
} NodeWatcher;

typedef struct DrainQueue DrainQueue;

/* A cluster, with what the engine runs for it. */
typedef struct {
    Cluster *cluster;
    const ClusterSpec *bare_spec; /* for while it has no Cluster object */
    NodeScheduler *scheduler;
    Link as_nodes_changed;
    bool has_changed;    /* itself, since the bindings last followed the fleet */
    bool has_freed_room; /* it is among the queueing hints' clusters */
    bool unsaved;
    Links node_watchers;
    uint64_t last_change; /* see member_note_change() */
    Link by_change, as_tainted;
    Time health_since;                   /* when it last failed or recovered */
    bool seemed_down;                    /* to Karmada, just before that */
    Taints added_taints, removed_taints; /* by ClusterTaintPolicy objects */
    TaintTimes taint_times;
    HeapKey failover;
    GPtrArray *zones; /* Zone: see node_lifecycle.h; NULL until a node has stopped */
    HeapKey zone_review;
    GArray
        *planned; /* PlannedNode: where the pods of the binding that is starting go, last first */
    /* Shape to count: loaded replicas that the resourceSummary already includes. */
    GHashTable *presumed;
    struct BudgetCounts *budget_counts; /* see budgets.c; NULL until they are needed */
    GPtrArray *room_indexes;            /* see room_index.h; likewise */
    GHashTable *pod_messages; /* Shape to why no node takes it; good until the nodes change */
    uint64_t pod_messages_version;
} Member;

/* What only a few nodes need. */
typedef struct {
    Node *node;
    TaintTimes taint_times;
    HeapKey storage_check;
    HeapKey outage; /* waits to be noticed, and then for its turn in its zone */
    Time down_since;
    uint64_t drain_mark; /* a drain evicts the pods with lower serial numbers */
} NodeTimers;

typedef struct {
    GPtrArray *members;      /* Member, by cluster id */
    GPtrArray *clusters;     /* that are not gone, by name */
    Links members_by_change; /* latest first */
    uint64_t member_changes;
    Links nodes_changed; /* Member: since their DaemonSets last looked */
    Links tainted;       /* Member */
    bool is_declared;    /* by Cluster objects, so that naming a member does not make it */
    const SchedulerConfig *default_config;
    Footprint footprint;
    GHashTable *node_timers;    /* Node to NodeTimers */
    GHashTable *kept_evictions; /* Pod to Time: see member/taint_eviction.h */
    GPtrArray *draining;        /* NodeTimers */
    DrainQueue *drain_queue;    /* NULL unless drains wait for budgets */
    GHashTable *maybe_drained;  /* of Node; with that queue */
    GTree *roomless_pods;       /* see nodes.c; NULL until a node is deleted */
    Slab pod_slab;              /* reserved room is not among these pods */
    PodQueue pod_queue;
    Links vacating;          /* bindings with terminating pods */
    bool has_no_execute;     /* some member has such a taint, now or once, and they evict */
    bool has_taint_policy;   /* now or once */
    bool has_had_outage;     /* of a node */
    bool counts_for_budgets; /* some member does, now or once */
    bool indexes_pods;       /* it has `drain_queue` or `roomless_pods`, now or once */
    bool pods_go_first;      /* some that wait belong to a binding that outranks them */
    bool places_at_once;     /* new pods skip the queue, as the room was counted for them */
} MemberPart;
#endif
