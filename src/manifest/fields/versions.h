/* versions.h - a manifest in another version of its kind. Most kinds' versions differ only in name.
 */
#ifndef BERTH_MANIFEST_FIELDS_VERSIONS_H
#define BERTH_MANIFEST_FIELDS_VERSIONS_H
#include "document/doc.h"
#include "model/object.h"

/* An autoscaler loses in v1 what that has no field for. */
void version_convert(Doc manifest, Kind kind, const char *api_version);

/* Makes a merge patch that was written for another version fit the manifest. False if it cannot,
 * and the manifest itself has to be converted. */
bool version_fit_patch(Doc patch, Kind kind, const char *api_version, const Value *manifest);

/* Sets or, with a null, removes the one metric of an autoscaler's spec that v1 can tell of. */
void autoscaler_set_cpu_utilization(Doc spec, const Value *percentage);
#endif
