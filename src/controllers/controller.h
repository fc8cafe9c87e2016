/* controller.h - a controller of the control plane. It acts for objects of some kinds, each of
 * which has a timer: news sets the timer, and when that is due the controller gives commands. What
 * it must remember is the status of the object's entry, which is saved with it. */
#ifndef BERTH_CONTROLLERS_CONTROLLER_H
#define BERTH_CONTROLLERS_CONTROLLER_H
#include "state/state.h"

/* They are checked like a user's, and carried out in order. */
typedef struct {
    GArray *list; /* Command */
    Arena *arena; /* for their parts */
} Commands;

#define KIND_BIT(kind) (UINT64_C(1) << (kind))
G_STATIC_ASSERT(KIND_BIT(KIND_COUNT) != 0);

typedef struct {
    uint64_t kinds;        /* each as KIND_BIT() */
    const char *kind_name; /* of the only objects among those that are its own; or NULL */
    TimerKind timers;
    void (*reconcile)(Engine *engine, Entry *entry, Commands *commands);

    /* News, of which it may leave out any. These change no object. */
    /* Of an object of any kind: `old` is NULL if it has come, and `next` if it has gone. */
    void (*object_changed)(Engine *engine, Entry *entry, const Object *old, const Object *next);
    void (*binding_ended)(Engine *engine, const Binding *binding);   /* perhaps more than once */
    void (*binding_settled)(Engine *engine, const Binding *binding); /* it or its pods changed */
    void (*fleet_changed)(Engine *engine);                           /* members or policies */
    void (*restored)(Engine *engine); /* its timers and indexes are to be made again */
} Controller;

extern const Controller autoscaler_controller, cron_job_controller, ttl_after_finished,
    workload_rebalancer, workload_ref_controller;

/* Sets the object's timer, or with NEVER clears it. */
void controller_wake(Engine *engine, const Controller *controller, Entry *entry, Time at);
Entry *controller_entry_of(const HeapKey *timer);

/* The status is in the pool. A change that clients can see is announced. */
void controller_set_status(Engine *engine, Entry *entry, const void *status, bool is_visible);

void commands_apply(Commands *commands, const Object *object);
void commands_delete(Commands *commands, const Entry *entry);
void commands_patch(Commands *commands, const Entry *entry, const Value *merge);
void commands_rebalance(Commands *commands, const Entry *asker, const Binding *binding);

/* As the garbage collector would, within this instant. */
void controller_collect(Engine *engine, Entry *dependent);

/* A workload's own binding: a member's copy has that of its original. Else NULL. */
const Binding *entry_own_binding(const Entry *entry);
#endif
