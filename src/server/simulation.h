/* simulation.h - an engine whose every change goes to a store, and the clock that drives it.
 * It knows nothing of HTTP. */
#ifndef BERTH_SERVER_SIMULATION_H
#define BERTH_SERVER_SIMULATION_H
#include "store/store.h"

typedef struct Simulation Simulation;

typedef struct {
    const char *database;
    StoreLimits limits;
    double speed;             /* of the clock, against the wall's; 0: it moves only by `advance` */
    const InputRequest *seed; /* for a database without state; or NULL */
    ProblemsMode seed_mode;
    bool allows_extenders; /* in the seed: never in what a client sends */
    PluginInfos plugins;
    EngineOptions engine; /* its callbacks and their context are the simulation's to set */
    void (*log)(const char *lines); /* notices and warnings, with no newline at the end */
} SimulationOptions;

typedef struct {
    void (*on_event)(const Event *event, void *context);
    void (*on_settled)(Engine *engine, void *context);
    void (*on_record)(const Record *record, void *context);
    void (*on_saved)(void *context); /* all records are put, and the commit begins */
    void (*on_reload)(bool rolled_back, void *context);
    void *context;
} SimulationObserver;

Simulation *simulation_new(const SimulationOptions *options, GError **error); /* opens the store */
/* Restores the database's state, or else runs the seed at time 0 and commits it. */
bool simulation_load(Simulation *simulation, GError **error);
void simulation_free(Simulation *simulation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Simulation, simulation_free)

void simulation_observe(Simulation *simulation, const SimulationObserver *observer);

/* For reading, and for its decoder. Change it only by simulation_execute(). */
Engine *simulation_engine(const Simulation *simulation);
Store *simulation_store(const Simulation *simulation); /* for reading its logs */

/* Brings a running clock up to the present, with all that is due on the way. If that is much, the
 * clock stays behind until a later turn, so that clients still get theirs. */
void simulation_tick(Simulation *simulation);
/* Microseconds of the wall's clock until a tick is wanted; -1 for never. */
int64_t simulation_patience(const Simulation *simulation);

/* Carries out a client's command and logs it. When this returns, the engine has settled. A refused
 * command changes nothing. */
bool simulation_execute(Simulation *simulation, const Command *command, GError **error);

/* Logs and returns what the decoder warned of since the last call, a line each; or NULL. */
char *simulation_take_warnings(Simulation *simulation);

bool simulation_has_changes(const Simulation *simulation); /* that are not committed */

/* After a failure, the clock stands still until a write succeeds. */
bool simulation_commit(Simulation *simulation, GError **error);
/* Likewise until a client's write does, as what was due next needed more memory than there is. */
void simulation_stop_clock(Simulation *simulation);
const char *simulation_failure(const Simulation *simulation); /* a constant text, or NULL */

/* Call it after each commit, and when idle. Reads the engine anew from the store if a commit has
 * failed or the pool has grown. After an error the simulation can only be freed. */
bool simulation_refresh(Simulation *simulation, GError **error);
#endif
