#include "explain/pod_sets.h"

#include "templates/shapes.h"

const char *binding_set_name(const Binding *binding, unsigned set)
{
    Sym name = binding_pod_set(binding, set).name;
    return name ? name : "main";
}

ShownSet engine_shown_set(Engine *engine, const Binding *binding, unsigned set)
{
    const GPtrArray *clusters = engine->fleet.clusters;
    const Cluster *member = clusters->len == 1 ? clusters->pdata[0] : binding->spec.home;
    return (ShownSet){binding_set_name(binding, set), binding_set_count(binding, set),
                      binding_request(engine, binding, set, member), binding_flavors(binding, set)};
}

bool flavors_precede(SetFlavors flavors, size_t set, Sym resource)
{
    for (size_t earlier = 0; earlier < set; earlier++)
        if (labels_get(flavors.at[earlier], resource))
            return true;
    return false;
}
