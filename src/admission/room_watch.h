/* room_watch.h - the waiting bindings whose request for quota depends on where there is room, as
 * their pods differ in size from member to member.
 *
 * Keeping such a request exact costs a pass whenever room changes. So only the first few in each
 * LocalQueue are exact, and those behind them ask for the most that they could need. */
#ifndef BERTH_ADMISSION_ROOM_WATCH_H
#define BERTH_ADMISSION_ROOM_WATCH_H
#include "state/options.h"

void room_watch_init(Engine *engine);
void room_watch_clear(Engine *engine);

/* With `always_exact` it does not take its turn among those of its LocalQueue. */
void room_watch_add(Engine *engine, Binding *binding, bool always_exact);
void room_watch_remove(Engine *engine, Binding *binding); /* it must be watched */
bool room_watch_is_behind(const Binding *binding);        /* it is watched, and not exact */

GPtrArray *room_watch_exact(const Engine *engine); /* Binding; NULL if there is none */
#endif
