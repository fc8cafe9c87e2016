/* load.h - taking in an input: what it implies, whether it goes together, and its first objects. */
#ifndef BERTH_INTAKE_LOAD_H
#define BERTH_INTAKE_LOAD_H
#include "manifest/scenario/input.h"
#include "state/options.h"

/* For a new engine. False if objects do not go together, which is reported to the decoder's
 * problems. Nothing is decided until engine_run(). */
bool engine_load(Engine *engine, const Input *input);

/* The manifests have been applied over the dump, so their workloads may roll on. */
void load_release_overlaid(Engine *engine);
#endif
