/* time_zones.h - the zones of the system's tz database, by name. */
#ifndef BERTH_MANIFEST_KUBERNETES_TIME_ZONES_H
#define BERTH_MANIFEST_KUBERNETES_TIME_ZONES_H
#include "manifest/fields/context.h"

/* The zone lasts as long as the decoder, and is NULL for UTC. */
bool time_zone_find(Decoder *decoder, const char *name, GTimeZone **zone, GError **error);
#endif
