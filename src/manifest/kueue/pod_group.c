#include "manifest/kueue/pod_group.h"

#include "manifest/fields/metadata.h"
#include "manifest/kubernetes/workloads.h"

static PodSet set_of_role(Pool *pool, const GroupRole *role, Syms gates)
{
    PodTemplate template = *((const WorkloadSpec *)role->model->spec)->template;
    template.gates = gates;
    return (PodSet){role->name, pod_template_share(pool, template, template.spec), role->count};
}

/* Until it is assembled, it is shown as if all its pods were like the first. */
static const WorkloadSpec *spec_of_group(Pool *pool, const Composition *composition)
{
    const Membership *membership = membership_of(composition->first);
    GroupRole all = {membership->role, composition->first, membership->total};
    GroupRoles roles = composition->roles.count > 0 ? composition->roles : (GroupRoles){&all, 1};
    PodSet sets[MOST_ROLES] = {0};
    for (size_t i = 0; i < roles.count; i++)
        sets[i] = set_of_role(pool, &roles.at[i], composition->gates);

    GangPolicy gang = {0};
    Grouping grouping = {.gang = POOL_SHARE(pool, &gang),
                         .composition = POOL_SHARE(pool, composition),
                         .is_indivisible = true};
    WorkloadSpec workload = workload_plain();
    workload.set_name = sets[0].name;
    workload.template = sets[0].template;
    workload.replicas = (int32_t)sets[0].count;
    workload.further_sets = (PodSets)LIST_SHARE(pool, sets + 1, roles.count - 1);
    workload.grouping = POOL_SHARE(pool, &grouping);
    return POOL_SHARE(pool, &workload);
}

/* What bears on one pod alone stays with that pod. */
static const Annotations *annotations_of_group(Pool *pool, const Composition *composition)
{
    Annotations annotations = *composition->first->annotations;
    annotations.run_for = composition->run_for;
    annotations.ready_after = NO_TIME;
    annotations.storage_used = annotations.deletion_cost = annotations.arrive_at = 0;
    annotations.delete_at = NEVER;
    return annotations_share(pool, &annotations);
}

const Object *pod_group_compose(Pool *pool, const Composition *composition)
{
    const Object *first = composition->first;
    Object group = {.kind = KIND_WORKLOAD,
                    .api_version = pool_sym(pool, "berth.sim/v1"),
                    .kind_name = pool_sym(pool, POD_GROUP_KIND),
                    .name = membership_of(first)->group,
                    .ns = first->ns,
                    .cluster = first->cluster,
                    .labels = first->labels,
                    .annotations = annotations_of_group(pool, composition),
                    .created = NO_TIME,
                    .place = first->place,
                    .spec = spec_of_group(pool, composition),
                    .source = "{}"};
    return arena_copy(pool_arena(pool), &group, sizeof group);
}

int pod_group_set_of(const Object *group, const Object *pod)
{
    GroupRoles roles = composition_of(group)->roles;
    FOR_EACH (role, roles)
        if (role->name == membership_of(pod)->role)
            return (int)(role - roles.at);
    return -1;
}

bool gate_is_kueues(Sym gate)
{
    return g_str_equal(gate, ADMISSION_GATE) || g_str_equal(gate, "kueue.x-k8s.io/topology");
}
