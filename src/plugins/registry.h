/* registry.h - the list of all plugins. */
#ifndef BERTH_PLUGINS_REGISTRY_H
#define BERTH_PLUGINS_REGISTRY_H
#include "scheduler/registry.h"

Registry *registry_new(void);
/* Makes a registry of other node plugins than the built-in ones. The array must outlive it. */
Registry *registry_of(const struct NodePlugin *const *plugins, size_t count);
void registry_free(Registry *registry); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Registry, registry_free)
#endif
