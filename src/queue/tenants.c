#include "queue/tenants.h"

Tenants *tenants_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(TenantLevel));
}

void tenants_set(Tenants *tenants, Binding *binding, bool is_tenant)
{
    if (is_tenant == (binding->as_tenant.previous != NULL))
        return;
    TenantLevel wanted = {.priority = binding_priority(binding)};
    guint at = 0;
    while (at < tenants->len && g_array_index(tenants, TenantLevel, at).priority < wanted.priority)
        at++;
    if (at == tenants->len || g_array_index(tenants, TenantLevel, at).priority != wanted.priority)
        g_array_insert_val(tenants, at, wanted);

    Links *level = &g_array_index(tenants, TenantLevel, at).bindings;
    if (is_tenant)
        links_append(level, &binding->as_tenant);
    else
        links_remove(level, &binding->as_tenant);
    if (!level->first)
        g_array_remove_index(tenants, at);
}

bool tenants_exist_below(const Tenants *tenants, int32_t priority)
{
    return tenants->len > 0 && g_array_index(tenants, TenantLevel, 0).priority < priority;
}
