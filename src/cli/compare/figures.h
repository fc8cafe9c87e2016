/* figures.h - the numbers by which runs are compared. */
#ifndef BERTH_CLI_COMPARE_FIGURES_H
#define BERTH_CLI_COMPARE_FIGURES_H
#include "cli/compare/study.h"
#include "engine/engine.h"

/* Follows the use of a fleet, and the bindings that leave it, through one run. */
typedef struct Meter Meter;

Meter *meter_new(void);
void meter_free(Meter *meter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Meter, meter_free)
void meter_read(Engine *engine, void *context); /* an on_settled, whose context is the meter */
void meter_count(const Binding *binding, void *context); /* likewise, an on_deleted */

/* Of a run that has ended. */
void figures_take(Outcome *outcome, Engine *engine, Meter *meter);

/* The names of the figures of a finished study: those that every run has, then those of resources,
 * by name. The strings are borrowed. */
GPtrArray *figure_names(const Study *study);

/* What `name` is a figure of, as "cpu" for "use.cpu"; NULL for one that every run has. */
const char *figure_resource(const char *name);

/* Whether some study could have this figure. It needs no run. */
bool figure_check_name(const char *name, GError **error);

typedef enum { UNIT_NUMBER, UNIT_SECONDS, UNIT_SHARE } FigureUnit;

FigureUnit figure_unit(const char *name);

#define USE_PREFIX "use."
#define LOST_PREFIX "lost."
#define IDLE_PREFIX "idle."
#endif
