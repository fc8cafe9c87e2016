/* input.h - everything that a user hands to a run: files, directories, includes and traces. */
#ifndef BERTH_MANIFEST_SCENARIO_INPUT_H
#define BERTH_MANIFEST_SCENARIO_INPUT_H
#include "manifest/fields/context.h"
#include "model/scenario.h"

typedef struct {
    const char *path;    /* a file, a directory or "-" */
    const char *cluster; /* from --cluster NAME=PATH, or NULL */
    const char *text;    /* if not NULL, the content, and `path` only names it */
    size_t length;
} InputSource;

typedef struct {
    LIST(InputSource) sources;
    const char *const *settings; /* "FIELD=VALUE" over the Scenario's spec; ends in NULL; or NULL */
} InputRequest;

/* A manifest with no uid that names an object of a dump. */
typedef struct {
    const Object *manifest; /* as the result, but with the source that was written, and no uid */
    const Object *stored, *result;
} Overlay;
typedef LIST(Overlay) Overlays;

/* All of it lives in the decoder's pool. */
typedef struct {
    ObjectList objects;     /* in input order; no Scenario or Trace; namesakes are all there */
    Overlays overlays;      /* their manifests are among the objects, in this order */
    const Object *scenario; /* never NULL; the settings are applied, and `include` is gone */
    bool can_be_vetted;     /* whatever its errors, it lacks nothing that an object could name */
} Input;

/* False if the decoder's problems now hold an error. */
bool input_load(Decoder *decoder, const InputRequest *request, Input *input);

/* Manifests from a client: no file is read, so a Trace or a Scenario is refused. The error is
 * ERROR_MALFORMED for text that does not parse, and ERROR_INVALID for the rest. */
bool input_read_objects(Decoder *decoder, const char *text, size_t length, ObjectList *objects,
                        GError **error);

/* One command, or a list, which is a batch; errors as above. Objects go into the pool, and all else
 * into the arena, which must also keep `value`. */
bool command_decode(Decoder *decoder, Arena *arena, Value *value, Command *command, GError **error);

/* The form that command_decode reads. */
Value *command_source(Arena *arena, const Command *command);

/* "kind/name" or "kind/namespace/name". */
bool target_parse(Pool *pool, const char *text, Target *target, GError **error);
#endif
