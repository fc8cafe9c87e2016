/* lint.h - warnings of what looks like a mistake only when an input is seen as a whole. */
#ifndef BERTH_INTAKE_LINT_H
#define BERTH_INTAKE_LINT_H
#include "state/options.h"

void lint_input(Engine *engine, ObjectList objects); /* once its members are known */
void lint_autoscalers(Engine *engine);               /* once the input is installed */
void lint_components(Engine *engine);                /* likewise */
#endif
