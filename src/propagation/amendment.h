/* amendment.h - a pass over only the members that have changed. A Duplicated binding without spread
 * constraints goes to each member that passes the filters, whatever becomes of the others. */
#ifndef BERTH_PROPAGATION_AMENDMENT_H
#define BERTH_PROPAGATION_AMENDMENT_H
#include "state/state.h"

typedef struct {
    GArray *gained;  /* Assignment, by name */
    GPtrArray *lost; /* Cluster */
} Amendment;

/* Fills a zeroed amendment. False if only a whole pass can tell. */
bool amendment_find(Engine *engine, const Binding *binding, Amendment *amendment);
void amendment_clear(Amendment *amendment);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Amendment, amendment_clear)
#endif
