/* replay.h - all that has happened to a stored simulation, as an input for `berth run`. */
#ifndef BERTH_SERVER_REPLAY_H
#define BERTH_SERVER_REPLAY_H
#include "store/store.h"

/* A JSON List: the seed's objects, and a Scenario that ends at the engine's present. All of the
 * engine's state must be committed, and no command trimmed from the log. */
GString *replay_text(Store *store, const Engine *engine, GError **error);
#endif
