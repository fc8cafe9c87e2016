/* replay.h - all that has happened to a stored simulation, as an input for `berth run`. */
#ifndef BERTH_SERVER_REPLAY_H
#define BERTH_SERVER_REPLAY_H
#include "store/store.h"

typedef struct Replay Replay;

/* A JSON List: the seed's objects, and a Scenario that ends at the engine's present. All of the
 * engine's state must be committed and stay as it is, and no command be trimmed from the log. */
Replay *replay_new(Store *store, const Engine *engine);
void replay_free(Replay *replay);

/* Appends the next part. False after the last, or with an error. */
bool replay_write_more(Replay *replay, GString *out, GError **error);
#endif
