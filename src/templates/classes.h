/* classes.h - the PriorityClass and RuntimeClass that hold for a workload in a member. It follows
 * the API server's Priority and RuntimeClass admission plugins. */
#ifndef BERTH_TEMPLATES_CLASSES_H
#define BERTH_TEMPLATES_CLASSES_H
#include "manifest/kubernetes/pod_spec.h"
#include "state/options.h"

/* Of an object of any kind. Either version may be NULL. */
void classes_follow(Engine *engine, const Object *old, const Object *next);
bool is_default_class(const Object *object);

const PriorityClass *system_priority_class(Sym name); /* one of the two built in, or NULL */
const RuntimeClass *runtime_class_named(const Engine *engine, Sym name, Sym cluster); /* or NULL */

/* A pod that an API server has stored is not admitted a second time. */
bool keeps_stored_values(const Object *workload);

PriorityClass class_of_pods(const Engine *engine, const Object *workload,
                            const PodTemplate *template, Sym cluster);
PriorityClass class_of_binding(const Engine *engine, const Binding *binding);

void classes_warn_of_policy(Engine *engine, const Object *policy /* or NULL */);
/* A workload is validated as it arrives, and what an override makes of it is not. */
void classes_warn_of_unknown(Engine *engine, const Object *copy, const PodTemplate *template,
                             const Cluster *cluster);
#endif
