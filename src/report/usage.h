/* usage.h - how much of each member and node was requested as time went by. Its memory grows with
 * the fleet and not with the run, and it keeps no pointer into the engine. */
#ifndef BERTH_REPORT_USAGE_H
#define BERTH_REPORT_USAGE_H
#include "engine/engine.h"
#include "util/json_writer.h"

typedef struct Usage Usage;

Usage *usage_new(void);
void usage_free(Usage *usage); /* accepts NULL */

/* Give it each event, and call the second whenever the fleet has settled. The first reading takes
 * in the whole fleet, and later ones only what the events were about. */
void usage_note(Usage *usage, const Event *event);
void usage_read(Usage *usage, Engine *engine);

/* The `Usage` of src/server/openapi.yaml. */
void json_usage(JsonWriter *json, const char *key, Usage *usage, Engine *engine);
#endif
