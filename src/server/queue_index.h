/* queue_index.h - the bindings of each state in queue order, so that a page costs its length. */
#ifndef BERTH_SERVER_QUEUE_INDEX_H
#define BERTH_SERVER_QUEUE_INDEX_H
#include "state/binding.h"

typedef struct QueueIndex QueueIndex;

QueueIndex *queue_index_new(void);
void queue_index_free(QueueIndex *index);

void queue_index_put(QueueIndex *index, const Binding *binding); /* new, or changed */
void queue_index_remove(QueueIndex *index, const Binding *binding);

typedef struct {
    uint32_t states;      /* a bit for each BindingState */
    Sym ns;               /* or NULL */
    const HeapKey *after; /* a `turn`, or NULL for the head of the queue */
    size_t limit;
} QueueQuery;

GPtrArray *queue_index_find(const QueueIndex *index, const QueueQuery *query); /* Binding */
#endif
