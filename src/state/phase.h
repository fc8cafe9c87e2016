/* phase.h - the legal moves between the phases of a record. */
#ifndef BERTH_STATE_PHASE_H
#define BERTH_STATE_PHASE_H
#include <glib.h>

#define TO(phase) (1U << (phase))

/* `moves` has, for each phase, the TO() bits of those that may follow it. */
#define PHASE_MOVE(moves, phase, next)                                                             \
    do {                                                                                           \
        g_assert((phase) == (next) || ((moves)[phase] & TO(next)));                                \
        (phase) = (next);                                                                          \
    } while (0)
#endif
