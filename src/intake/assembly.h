/* assembly.h - a pod group gets its pod sets, and its age, once all its pods are there. */
#ifndef BERTH_INTAKE_ASSEMBLY_H
#define BERTH_INTAKE_ASSEMBLY_H
#include "state/catalog.h"

const Object *assembly_outline(Engine *engine, const Object *first); /* its workload until then */

/* Its roster has changed. If a dump shows it running it joins `given`, which may else be NULL. */
void assembly_review(Engine *engine, Binding *binding, GPtrArray *given);

/* The Pod object goes. Pods that were made from it are left as they are. */
void assembly_dismiss(Engine *engine, Entry *entry);
void assembly_warn_of_excess(Engine *engine, const Object *pod);
Syms assembly_gates(Pool *pool, const Binding *binding); /* of its pods, but for Kueue's own */
#endif
