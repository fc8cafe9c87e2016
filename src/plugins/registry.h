/* registry.h - the list of all plugins. */
#ifndef BERTH_PLUGINS_REGISTRY_H
#define BERTH_PLUGINS_REGISTRY_H
#include "scheduler/registry.h"

Registry *registry_new(void);
void registry_free(Registry *registry); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Registry, registry_free)
#endif
