/* tenants.h - the bindings that hold or reserve room, by priority: whom a preemptor looks at. */
#ifndef BERTH_QUEUE_TENANTS_H
#define BERTH_QUEUE_TENANTS_H
#include "model/binding.h"

typedef struct {
    int32_t priority;
    Links bindings; /* by `as_tenant`; never empty */
} TenantLevel;

typedef GArray Tenants; /* TenantLevel, the lowest first */

Tenants *tenants_new(void);
/* A binding's priority must not change while it is a tenant. */
void tenants_set(Tenants *tenants, Binding *binding, bool is_tenant);

static inline void tenants_follow(Tenants *tenants, Binding *binding)
{
    bool has_room = binding->running > 0 || binding->terminating > 0 || binding->reservation;
    tenants_set(tenants, binding, has_room);
}

bool tenants_exist_below(const Tenants *tenants, int32_t priority);
#endif
