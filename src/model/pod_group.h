/* pod_group.h - Kueue's pod groups: Pods that no controller makes, and that are one workload. */
#ifndef BERTH_MODEL_POD_GROUP_H
#define BERTH_MODEL_POD_GROUP_H
#include "model/kubernetes.h"
#include "model/object.h"

#define POD_GROUP_KIND "PodGroup"
#define POD_GROUP_NAME "kueue.x-k8s.io/pod-group-name"
#define POD_GROUP_TOTAL "kueue.x-k8s.io/pod-group-total-count"
#define POD_GROUP_ROLE "kueue.x-k8s.io/role-hash"
#define ADMISSION_GATE "kueue.x-k8s.io/admission"

enum { MOST_ROLES = 18 };

BEGIN_SHARED
/* What a Pod says of its group. */
typedef struct Membership {
    Sym group, role;
    int32_t total;
    int8_t admits_fast;    /* the group does not wait for the rest, which are like this pod */
    int8_t is_unretriable; /* the group ends once none of its pods is left */
    int16_t was_admitted;  /* a dump shows that Kueue has let it go */
} Membership;

typedef struct {
    Sym name;
    ObjectRef model; /* the first pod that had the role */
    int64_t count;
} GroupRole;
typedef LIST(GroupRole) GroupRoles;

/* All that a group's workload is made from. It outlasts the pods that it names. */
typedef struct Composition {
    ObjectRef first;  /* the pod that gives it its labels and annotations */
    GroupRoles roles; /* by name; none while it is being assembled */
    Syms gates;       /* that any of its pods has, but for Kueue's own */
    Time run_for;
    int64_t is_unretriable;
} Composition;
END_SHARED

/* Both give NULL for any other object. */
static inline const Membership *membership_of(const Object *pod)
{
    return pod->kind == KIND_POD ? ((const WorkloadSpec *)pod->spec)->membership : NULL;
}

static inline const Composition *composition_of(const Object *group)
{
    return group && group->kind == KIND_WORKLOAD ? workload_grouping(group->spec)->composition
                                                 : NULL;
}

static inline bool workload_is_being_assembled(const Object *workload)
{
    return composition_of(workload) && composition_of(workload)->roles.count == 0;
}

/* What policies select. Karmada knows of no groups, so a group goes by its first pod. */
static inline const Object *workload_as_selected(const Object *workload)
{
    return composition_of(workload) ? composition_of(workload)->first : workload;
}
#endif
