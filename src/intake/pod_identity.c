#include "intake/pod_identity.h"

#include "manifest/kubernetes/pod_spec.h"
#include "manifest/kueue/pod_group.h"
#include "state/lookup.h"
#include "state/workload_ops.h"

#include <string.h>

/* The signs that a pod is of some set. Each counts only where those before it tie. */
typedef enum {
    SIGN_ROLE_LABEL, /* operators label a pod with the name of its set, under keys of their own */
    SIGN_LABELS,
    SIGN_NAME,
    SIGN_CONTAINERS,
    SIGN_VACANCY,
    SIGN_COUNT
} Sign;

typedef struct {
    int at[SIGN_COUNT];
} Likeness;

static bool has_role_label(const Object *pod, Sym set)
{
    FOR_EACH (label, pod->labels)
        if (label->value != pod->name && g_ascii_strcasecmp(label->value, set) == 0)
            return true;
    return false;
}

static int labels_in_common(const Object *pod, Labels wanted)
{
    int balance = 0;
    FOR_EACH (label, wanted)
        balance += labels_get(pod->labels, label->key) == label->value ? 1 : -1;
    return balance;
}

/* As in WORKLOAD-SET-0. The longer of two names that both occur is the likelier. */
static int length_in_name(const char *name, Sym workload, Sym set)
{
    const char *rest = g_str_has_prefix(name, workload) ? name + strlen(workload) : name;
    size_t length = strlen(set);
    for (const char *at = rest; (at = strstr(at, set)); at++)
        if ((at == rest || at[-1] == '-') && (at[length] == '-' || at[length] == '\0'))
            return (int)length;
    return 0;
}

/* Admission may have added containers, and defaults to their requests. */
static int containers_in_common(Containers own, Containers wanted)
{
    int balance = 0;
    FOR_EACH (container, wanted) {
        const Container *namesake = NULL;
        FOR_EACH (other, own)
            if (other->name == container->name)
                namesake = other;
        balance -= !namesake
                       ? 3
                       : (namesake->image != container->image) +
                             (namesake->resources.requests.at != container->resources.requests.at);
    }
    return balance;
}

static Likeness likeness_of(const Work *work, unsigned set, const Object *pod)
{
    PodSet own = workload_pod_set(work->binding->spec.workload->spec, set);
    Sym workload = binding_workload_name(work->binding);
    const PodSpec *spec = ((const WorkloadSpec *)pod->spec)->template->spec;
    return (Likeness){{
        [SIGN_ROLE_LABEL] = has_role_label(pod, own.name),
        [SIGN_LABELS] = labels_in_common(pod, own.template->labels),
        [SIGN_NAME] = MAX(length_in_name(pod->name, workload, own.name),
                          pod->owner ? length_in_name(pod->owner->name, workload, own.name) : 0),
        [SIGN_CONTAINERS] = containers_in_common(spec->containers, own.template->spec->containers),
        [SIGN_VACANCY] = work->sets[set].counts.active < own.count,
    }};
}

static bool is_likelier(const Likeness *a, const Likeness *b)
{
    for (Sign sign = 0; sign < SIGN_COUNT; sign++)
        if (a->at[sign] != b->at[sign])
            return a->at[sign] > b->at[sign];
    return false;
}

uint8_t set_of_adopted_pod(const Work *work, const Object *pod)
{
    const Binding *binding = work->binding;
    if (binding->set_count == 1)
        return 0;
    if (binding->spec.roster)
        return (uint8_t)MAX(0, pod_group_set_of(binding->spec.workload, pod));
    unsigned best = 0;
    Likeness most = {0};
    FOR_EACH_SET (set, binding) {
        Likeness likeness = likeness_of(work, set, pod);
        if (set == 0 || is_likelier(&likeness, &most)) {
            best = set;
            most = likeness;
        }
    }
    return (uint8_t)best;
}

/* A LeaderWorkerSet names a leader NAME-GROUP, and its workers NAME-GROUP-1 and so on. */
static uint32_t ordinal_in_groups(const Binding *binding, unsigned set, const Object *pod)
{
    SetCounts layout = binding_grouping(binding)->group;
    Sym workload = binding_workload_name(binding);
    if (!g_str_has_prefix(pod->name, workload) || pod->name[strlen(workload)] != '-')
        return 0;
    char *end;
    guint64 group = g_ascii_strtoull(pod->name + strlen(workload) + 1, &end, 10);
    guint64 worker = *end == '-' ? g_ascii_strtoull(end + 1, NULL, 10) : 0;
    guint64 size = (guint64)MAX(layout.at[set], 1), leaders = MIN(set, worker);
    return (uint32_t)MIN(MIN(group, INT32_MAX) * size + MIN(worker - leaders, size - 1), INT32_MAX);
}

uint32_t ordinal_of_adopted_pod(const Binding *binding, unsigned set, const Object *pod)
{
    if (binding_grouping(binding)->group.count > 0)
        return ordinal_in_groups(binding, set, pod);
    size_t owner_length;
    uint32_t ordinal = 0;
    if (binding->spec.ops->has_stable_names)
        split_pod_name(pod->name, &owner_length, &ordinal);
    return ordinal;
}
