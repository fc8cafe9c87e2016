/* handlers.h - news for the folders that come later, which cannot wait for a reconciliation: mostly
 * because a pod or a node is about to be freed. engine/engine.c has the table. */
#ifndef BERTH_STATE_HANDLERS_H
#define BERTH_STATE_HANDLERS_H
#include "state/catalog.h"

typedef struct {
    /* For the pod's owner. It is told before the pod ends. */
    void (*pod_succeeded)(Engine *engine, const Pod *pod);
    void (*pod_refused)(Engine *engine, const Pod *pod, const char *why);
    void (*pod_stopped)(const Pod *pod); /* in a work that winds down, or keeps indexes */

    void (*awaited_pod_exits)(Engine *engine, Pod *pod);
    void (*pod_gone)(Engine *engine, const Object *pod); /* one that had an object of its own */
    void (*node_changed)(Engine *engine, Node *node);
    void (*node_charged)(Engine *engine, Node *node); /* with a pod that no scheduler saw */
    void (*node_gone)(Engine *engine, Node *node);
    /* Either version may be NULL. */
    void (*object_changed)(Engine *engine, Entry *entry, const Object *old, const Object *next);
    void (*fleet_changed)(Engine *engine); /* its members or policies */

    /* For what is traced: just before an attempt, and just after a reservation is made. */
    void (*pod_attempt)(Engine *engine, const Pod *pod);
    void (*pod_admission)(Engine *engine, const Pod *pod, const char *refusal,
                          const GPtrArray *victims);
    void (*binding_attempt)(Engine *engine, const Binding *binding, SetFlavors flavors);
    void (*binding_reserved)(Engine *engine, const Binding *binding);
} Handlers;
#endif
