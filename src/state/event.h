/* event.h - what the engine tells of. The pointers hold only during the call that delivers it. */
#ifndef BERTH_STATE_EVENT_H
#define BERTH_STATE_EVENT_H
#include "state/binding.h"

typedef enum {
    EVENT_BINDING_CHANGED, /* binding, message */
    EVENT_BINDING_DELETED, /* binding */
    EVENT_CHECK_CHANGED,   /* binding, check */
    EVENT_PREEMPTED,       /* binding and by, or pod and by_pod */
    EVENT_POD_CHANGED,     /* pod */
    EVENT_POD_DELETED,     /* pod */
    EVENT_CLUSTER_CHANGED, /* cluster; `deleted` if it is gone */
    EVENT_NODE_CHANGED,    /* cluster, node, object; `deleted` if it is gone */
    EVENT_OBJECT_CHANGED,  /* object, of any kind but Pod, Node, Cluster and ResourceBinding */
    EVENT_OBJECT_DELETED,  /* object, likewise */
    EVENT_TYPE_COUNT
} EventType;

typedef struct {
    uint64_t seq; /* from 1; it becomes the `revision` of what it is about */
    Time at;
    EventType type;
    bool created; /* the first event about it */
    bool deleted;
    const Binding *binding, *by;
    const Pod *pod, *by_pod;
    const Check *check;
    const Cluster *cluster;
    const Node *node;
    const Object *object;
    const char *message;
} Event;

const char *event_type_name(EventType type);
#endif
