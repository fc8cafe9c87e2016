/* admission.h - what the engine keeps for the work that waits. Include state.h for it. */
#ifndef BERTH_STATE_ADMISSION_H
#define BERTH_STATE_ADMISSION_H
#include "queue/binding_queue.h"
#include "queue/quota/quota.h"

enum { FREED_NODES_KEPT = 8 };

/* What has happened in this settling that could help those who wait. */
typedef struct {
    Node *nodes[FREED_NODES_KEPT]; /* that pods have left, or that came or changed */
    size_t node_count;
    bool elsewhere;            /* room opened in more places than that */
    GPtrArray *clusters;       /* where it opened since the last waking */
    bool room, arrivals;       /* likewise: for bindings */
    bool on_any_node;          /* likewise: room, with no word of where */
    bool quota_heeds_arrivals; /* a job in some queue has had pod affinity or spread */
} QueueingHints;

typedef struct {
    BindingQueue binding_queue;
    Quota *quota;
    GPtrArray *watch_lists;   /* see room_watch.c */
    Links reservations;       /* in the order of the input */
    GTree *reservation_order; /* the same by their bindings' turns, to place a new one */
    uint64_t reservations_made;
} AdmissionPart;
#endif
