#include "explain/pod_sets.h"

#include "state/binding_groups.h"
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

SetFlavors binding_shown_flavors(const Binding *binding)
{
    if (binding->admission.parts)
        FOR_EACH_PART (part, binding)
            if (!part->evicted)
                return part->flavors;
    return binding->admission.flavors;
}

static void count_group(GArray *all, Labels flavors)
{
    guint i = 0;
    while (i < all->len && g_array_index(all, GroupFlavors, i).flavors.at != flavors.at)
        i++;
    if (i == all->len)
        g_array_append_vals(all, &(GroupFlavors){0, flavors}, 1);
    g_array_index(all, GroupFlavors, i).groups++;
}

static FlavorsByGroup flavors_by_group(const Binding *binding, unsigned set, Arena *arena)
{
    if (!binding->admission.parts)
        return (FlavorsByGroup){0};
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(GroupFlavors));
    FOR_EACH_PART (part, binding)
        if (!part->evicted)
            count_group(all, flavors_of_set(part->flavors, set));
    if (all->len < 2)
        return (FlavorsByGroup){0};
    return (FlavorsByGroup){arena_copy(arena, all->data, all->len * sizeof(GroupFlavors)),
                            all->len};
}

ShownSets engine_shown_sets(Engine *engine, const Binding *binding, Arena *arena)
{
    ShownSet *sets = ARENA_NEW(arena, ShownSet, binding->set_count);
    SetFlavors flavors = binding_shown_flavors(binding);
    const GPtrArray *clusters = engine->fleet.clusters;
    const Cluster *member = clusters->len == 1 ? clusters->pdata[0] : binding->spec.home;
    FOR_EACH_SET (set, binding)
        sets[set] = (ShownSet){binding_set_name(binding, set), binding_set_count(binding, set),
                               request_in(engine, binding, set, member),
                               flavors_of_set(flavors, set), flavors_by_group(binding, set, arena)};
    return (ShownSets){sets, binding->set_count};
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
