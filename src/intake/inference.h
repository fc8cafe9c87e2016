/* inference.h - the classes that a dump lacks, as its pods show them. */
#ifndef BERTH_INTAKE_INFERENCE_H
#define BERTH_INTAKE_INFERENCE_H
#include "intake/validation.h"

/* The draft holds the classes that were given. Those inferred are added to it and to `objects`. */
void infer_classes(Draft *draft, GPtrArray *objects);
#endif
