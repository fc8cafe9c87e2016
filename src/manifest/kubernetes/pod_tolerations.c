#include "manifest/kubernetes/pod_tolerations.h"

#include "manifest/kubernetes/pod_spec.h"

static const Toleration defaults[] = {
    {SYM_NODE_NOT_READY, NULL, EFFECT_NO_EXECUTE, 5 * MINUTE},
    {SYM_NODE_UNREACHABLE, NULL, EFFECT_NO_EXECUTE, 5 * MINUTE},
};

/* The last is for pods on the host's network only. */
static const Toleration of_daemons[] = {
    {SYM_NODE_NOT_READY, NULL, EFFECT_NO_EXECUTE, NEVER},
    {SYM_NODE_UNREACHABLE, NULL, EFFECT_NO_EXECUTE, NEVER},
    {"node.kubernetes.io/disk-pressure", NULL, EFFECT_NO_SCHEDULE, NEVER},
    {"node.kubernetes.io/memory-pressure", NULL, EFFECT_NO_SCHEDULE, NEVER},
    {"node.kubernetes.io/pid-pressure", NULL, EFFECT_NO_SCHEDULE, NEVER},
    {SYM_NODE_UNSCHEDULABLE, NULL, EFFECT_NO_SCHEDULE, NEVER},
    {"node.kubernetes.io/network-unavailable", NULL, EFFECT_NO_SCHEDULE, NEVER},
};

static Toleration *item(GArray *all, size_t index)
{
    return &g_array_index(all, Toleration, index);
}

/* This follows AddOrUpdateTolerationInPodSpec. */
static void add_or_update(GArray *all, Toleration toleration)
{
    bool found = false;
    for (size_t i = 0; i < all->len; i++)
        if (tolerations_alike(item(all, i), &toleration)) {
            *item(all, i) = toleration;
            found = true;
        }
    if (!found)
        g_array_append_val(all, toleration);
}

/* This follows AddOrUpdateDaemonPodTolerations. */
static void add_daemon_tolerations(Pool *pool, GArray *all, bool host_network)
{
    for (size_t i = 0; i < G_N_ELEMENTS(of_daemons) - !host_network; i++) {
        Toleration toleration = of_daemons[i];
        toleration.key = pool_sym(pool, toleration.key);
        add_or_update(all, toleration);
    }
}

/* The DefaultTolerationSeconds plugin yields to any toleration of the same key and effect. */
static void add_default(GArray *all, const Toleration *toleration)
{
    for (size_t i = 0; i < all->len; i++) {
        const Toleration *own = item(all, i);
        if ((!own->key || own->key == toleration->key) && (own->effects & EFFECT_NO_EXECUTE))
            return;
    }
    g_array_append_vals(all, toleration, 1);
}

static bool covers(const Toleration *wide, const Toleration *narrow)
{
    return (!wide->key || wide->key == narrow->key) &&
           (!wide->value || wide->value == narrow->value) &&
           (wide->effects & narrow->effects) == narrow->effects && wide->seconds >= narrow->seconds;
}

/* MergeTolerations drops what another toleration covers, as the first match sets the time. */
static void merge(GArray *all, const Toleration *toleration)
{
    for (size_t i = 0; i < all->len; i++)
        if (covers(item(all, i), toleration))
            return;
    guint kept = 0;
    for (size_t i = 0; i < all->len; i++)
        if (!covers(toleration, item(all, i)))
            *item(all, kept++) = *item(all, i);
    g_array_append_vals(g_array_set_size(all, kept), toleration, 1);
}

Tolerations pod_tolerations(Pool *pool, const PodSpec *pod, const PodAdmission *admission)
{
    const RuntimeClass *class = admission->stored ? NULL : admission->runtime_class;
    if (pod->tolerations.count + admission->flavor_tolerations.count == 0 && !admission->daemon &&
        !class)
        return (Tolerations)LIST_SHARE(pool, defaults, G_N_ELEMENTS(defaults));
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Toleration));
    g_array_append_vals(all, pod->tolerations.at, (guint)pod->tolerations.count);
    g_array_append_vals(all, admission->flavor_tolerations.at,
                        (guint)admission->flavor_tolerations.count);
    if (admission->daemon)
        add_daemon_tolerations(pool, all, pod->host_network);
    for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++)
        add_default(all, &defaults[i]);
    if (class)
        FOR_EACH (toleration, class->tolerations)
            merge(all, toleration);
    return (Tolerations)LIST_SHARE(pool, item(all, 0), all->len);
}
