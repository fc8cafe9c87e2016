#include "explain/pod_sets.h"

#include "templates/shapes.h"

const char *binding_set_name(const Binding *binding, unsigned set)
{
    Sym name = binding_pod_set(binding, set).name;
    return name ? name : "main";
}

/* The shapes of a binding that has ended no longer follow the limit ranges. */
static Amounts request_in(Engine *engine, const Binding *binding, unsigned set,
                          const Cluster *member)
{
    return binding->spec.workload && (binding_has_ended(binding) || binding->spec.overrides.count)
               ? shapes_request_of(engine, binding->spec.workload, set, member)
               : binding_request(engine, binding, set, member);
}

ShownSets engine_shown_sets(Engine *engine, const Binding *binding, ShownSet *storage)
{
    const GPtrArray *clusters = engine->fleet.clusters;
    const Cluster *member = clusters->len == 1 ? clusters->pdata[0] : binding->spec.home;
    FOR_EACH_SET (set, binding)
        storage[set] =
            (ShownSet){binding_set_name(binding, set), binding_set_count(binding, set),
                       request_in(engine, binding, set, member), binding_flavors(binding, set)};
    return (ShownSets){storage, binding->set_count};
}

const Shape *engine_set_shape(Engine *engine, const Binding *binding, unsigned set)
{
    return binding_shape(engine, binding, set, NULL);
}

bool flavors_precede(SetFlavors flavors, size_t set, Sym resource)
{
    for (size_t earlier = 0; earlier < set; earlier++)
        if (labels_get(flavors.at[earlier], resource))
            return true;
    return false;
}
