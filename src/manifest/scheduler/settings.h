/* settings.h - the parts that the two forms of scheduler settings are read with. */
#ifndef BERTH_MANIFEST_SCHEDULER_SETTINGS_H
#define BERTH_MANIFEST_SCHEDULER_SETTINGS_H
#include "manifest/fields/fields.h"

/* A profile's `plugins`: sets its filters, its scores and what follows a failed attempt. */
void read_plugin_sets(Decoder *decoder, Value *plugins, Profile *profile);
/* Whether kube-scheduler or berth has the plugin; if not, warns of `name` in `entry`. */
bool plugin_known_or_warn(Decoder *decoder, Value *entry, Sym name);

/* A profile's `pluginConfig`. */
void read_plugin_arguments(Decoder *decoder, Value *configs, Profile *profile);
/* `resources` of the map, where a weight may be `most`; with none, `weights` stays as it is. */
void read_resource_weights(Decoder *decoder, Value *map, int64_t most, Weights *weights);
/* `shape` of the map. */
void read_ratio_shape(Decoder *decoder, Value *map, FitScoring *fit);

typedef enum { FORM_CONFIGURATION, FORM_POLICY } SettingsForm;

/* Reads the document's `extenders`, and joins them with the profiles, which it may amend. */
const SchedulerConfig *settings_with_extenders(Decoder *decoder, Value *document, SettingsForm form,
                                               Profile *profiles, size_t count);

/* `; did you mean "Word"?` if one of `known` is near, else nothing. */
const char *suggestion(Decoder *decoder, const char *word, const char *known);
#endif
