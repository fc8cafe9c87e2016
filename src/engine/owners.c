#include "engine/owners.h"

#include "engine/admission.h"
#include "engine/bindings.h"
#include "engine/budgets.h"
#include "engine/launch.h"
#include "engine/pods.h"
#include "engine/removals.h"
#include "engine/shapes.h"
#include "engine/templates.h"

/* What making pods needs, worked out for the first of them. */
typedef struct {
    Engine *engine;
    Share *share;
    const Shape *shape;
    bool is_outdated;
    bool names_may_be_taken; /* by Pod objects */
} Maker;

static int64_t live_pods(const Engine *engine)
{
    const int64_t *pods = engine->tally.pods;
    return pods[POD_GATED] + pods[POD_PENDING] + pods[POD_RUNNING] + pods[POD_TERMINATING];
}

/* Past the pods of other owners with the same name, and of a deleted one. */
static void skip_ordinals_of_kin(const Engine *engine, Share *share)
{
    const Binding *binding = share->binding;
    for (const Binding *kin =
             g_hash_table_lookup(engine->bindings_by_workload_name, binding_workload_name(binding));
         kin; kin = kin->kin) {
        bool is_rival = kin != binding && binding_namespace(kin) == binding_namespace(binding);
        const Share *other = is_rival ? binding_share(kin, share->cluster) : NULL;
        if (other)
            FOR_EACH_POD (pod, other)
                if (!pod->object)
                    share->next_ordinal = MAX(share->next_ordinal, pod->ordinal + 1);
    }
}

static void choose_shape(Maker *maker)
{
    Engine *engine = maker->engine;
    Binding *binding = maker->share->binding;
    const Shape *earlier = templates_earlier(maker->share);
    if (earlier) {
        maker->shape = share_gated_shape(engine, maker->share, earlier);
        maker->is_outdated = binding_workload(binding)->strategy != UPDATE_ON_DELETE;
    } else if (!admission_is_outgrown(engine, binding)) {
        maker->shape = share_next_shape(engine, maker->share);
    } else if (!binding->due) {
        binding_make_due(engine, binding);
    }
}

static bool can_make(Maker *maker)
{
    Engine *engine = maker->engine;
    Binding *binding = maker->share->binding;
    if (share_backs_off(maker->share, engine->now))
        return false;
    if (binding->workload && binding->workload->deleting && binding->workload->uid) {
        binding->note = "it was being deleted when it was loaded, and makes no pod";
        return false;
    }
    if (live_pods(engine) >= MOST_PODS) {
        binding->note = "over the limit of 20 million live pods";
        warn(engine, binding->note, binding->workload ? binding->workload : binding->record, "%s",
             binding->note);
        return false;
    }
    if (maker->shape)
        return true;
    choose_shape(maker);
    if (!binding_is_kind(binding, KIND_POD)) {
        Sym name = binding_workload_name(binding);
        maker->names_may_be_taken = g_hash_table_size(engine->numbered_pods) > 0 &&
                                    g_hash_table_contains(engine->numbered_pods, name);
        if (binding->has_kin)
            skip_ordinals_of_kin(engine, maker->share);
    }
    return maker->shape != NULL;
}

G_GNUC_NO_INLINE static bool is_taken(const Maker *maker, uint32_t ordinal)
{
    Pod pod = {.shape = maker->shape, .share = maker->share, .ordinal = ordinal};
    return engine_find_pod(maker->engine, pod_name(&pod).text, maker->share->cluster->name, NULL);
}

static void make_numbered(Maker *maker, uint32_t ordinal, Node *tied_to)
{
    Binding *binding = maker->share->binding;
    Pod *pod = pod_new(maker->engine, maker->share, maker->shape);
    pod->ordinal = ordinal;
    pod->object = binding_is_kind(binding, KIND_POD) ? binding->workload : NULL;
    if (pod->object && binding->arrived_at < 0)
        pod->created = binding->arrived_at;
    binding->rolling |= pod->outdated = maker->is_outdated;
    pod->node = tied_to;
    pod->tied = tied_to != NULL;
    pod_launch(maker->engine, pod);
}

static void make_next(Maker *maker, Node *tied_to)
{
    Share *share = maker->share;
    while (maker->names_may_be_taken && is_taken(maker, share->next_ordinal))
        share->next_ordinal++;
    make_numbered(maker, share->next_ordinal++, tied_to);
}

static inline bool is_rolling(const Share *share, UpdateStrategy strategy)
{
    const Binding *binding = share->binding;
    return binding->rolling && binding_workload(binding)->strategy == (int32_t)strategy &&
           share->assigned && !binding_is_paused_in(binding, share->cluster) &&
           !(binding->due && binding->admitted >= 0);
}

static int32_t surge_of(const Share *share)
{
    if (!binding_is_kind(share->binding, KIND_DEPLOYMENT) || !share->binding->rolling)
        return 0;
    const Workload *spec = binding_workload(share->binding);
    return spec->strategy == UPDATE_ROLLING && share->wanted > 0
               ? greater(0, int_or_percent_of(spec->max_surge, share->wanted, true))
               : 0;
}

static void shrink_stateful_set(Engine *engine, Share *share)
{
    const Workload *spec = binding_workload(share->binding);
    int64_t end = (int64_t)spec->first_ordinal + share->wanted + share->spare;
    bool one_at_a_time = spec->ordered && share->delivered;
    if (one_at_a_time && share->terminating > 0)
        return;
    g_autoptr(GPtrArray) surplus = g_ptr_array_new();
    int64_t waiting = 0; /* such a pod is gone at once */
    FOR_EACH_POD (pod, share) {
        if (pod_is_active(pod) &&
            (pod->ordinal >= end || pod->ordinal < (uint32_t)spec->first_ordinal)) {
            g_ptr_array_add(surplus, pod);
            waiting += !pod->bound;
        }
    }
    removals_choose(share, surplus, one_at_a_time ? waiting + 1 : surplus->len);
    FOR_EACH_IN (Pod, pod, surplus)
        if (!one_at_a_time || share->terminating == 0)
            pod_terminate(engine, pod);
}

void owner_shrink(Engine *engine, Share *share)
{
    if (share->active == 0 ||
        (share->delivered && binding_is_kind(share->binding, KIND_DAEMON_SET)))
        return;
    if (binding_is_kind(share->binding, KIND_STATEFUL_SET)) {
        shrink_stateful_set(engine, share);
        return;
    }
    share->spare = CLAMP(share->active - share->wanted, 0, share->spare);
    int64_t surplus = (int64_t)share->active - share->wanted - share->spare;
    if (surplus <= 0 || (surplus -= surge_of(share)) <= 0)
        return;
    g_autoptr(GPtrArray) pods = g_ptr_array_sized_new((guint)share->active);
    FOR_EACH_POD (pod, share)
        if (pod_is_active(pod))
            g_ptr_array_add(pods, pod);
    removals_choose(share, pods, surplus);
    FOR_EACH_IN (Pod, pod, pods)
        pod_evict(engine, pod, "moved off its member");
}

/* Removes outdated pods while at least so many run, and returns how many are left. */
static int32_t retire(Engine *engine, Share *share, int32_t must_run)
{
    g_autoptr(GPtrArray) pods = g_ptr_array_sized_new((guint)share->active);
    int64_t most = greater(0, (int64_t)share->running - must_run);
    FOR_EACH_POD (pod, share) {
        if (pod->outdated && pod_is_active(pod)) {
            g_ptr_array_add(pods, pod);
            most += pod->state != POD_RUNNING;
        }
    }
    int32_t left = (int32_t)pods->len;
    removals_choose(share, pods, most);
    FOR_EACH_IN (Pod, pod, pods) {
        if (pod->state == POD_RUNNING && share->running <= must_run)
            break;
        pod_terminate(engine, pod);
        left--;
    }
    return left;
}

static void roll_deployment(Maker *maker, int32_t desired)
{
    Share *share = maker->share;
    int32_t surge = surge_of(share);
    int32_t unavailable =
        int_or_percent_of(binding_workload(share->binding)->max_unavailable, desired, false);
    int32_t outdated = retire(maker->engine, share, desired - MAX(unavailable, surge == 0));
    while (share->active < (int64_t)desired + surge && share->active - outdated < desired &&
           can_make(maker))
        make_next(maker, NULL);
}

static void grow_replicas(Maker *maker, int32_t desired)
{
    Share *share = maker->share;
    if (is_rolling(share, UPDATE_ROLLING)) {
        roll_deployment(maker, desired);
        return;
    }
    if (is_rolling(share, UPDATE_RECREATE)) {
        retire(maker->engine, share, 0);
        if (share->terminating > 0)
            return;
    }
    if (binding_is_kind(share->binding, KIND_JOB) &&
        !binding_workload(share->binding)->replaces_terminating)
        desired -= share->terminating;
    while (share->active < desired && can_make(maker))
        make_next(maker, NULL);
}

G_GNUC_NO_INLINE static void grow_stateful_set(Maker *maker, int32_t desired)
{
    Share *share = maker->share;
    const Workload *spec = binding_workload(share->binding);
    if (is_rolling(share, UPDATE_ROLLING) && share->terminating == 0)
        retire(maker->engine, share, share->wanted - 1);
    if (share->running >= (int64_t)desired + share->spare && share->active <= share->wanted)
        return;

    g_autoptr(GByteArray) marks = g_byte_array_new_take(g_malloc0(share->wanted), share->wanted);
    guint8 *exists = marks->data;
    FOR_EACH_POD (pod, share)
        if (pod->ordinal - (uint32_t)spec->first_ordinal < (uint32_t)share->wanted)
            exists[pod->ordinal - (uint32_t)spec->first_ordinal] = true;
    /* Gates are on all of its pods, and not only on the first. */
    bool in_turn = spec->ordered && !binding_is_gated(share->binding);
    for (int32_t i = 0; i < share->wanted && share->active < desired; i++) {
        uint32_t ordinal = (uint32_t)spec->first_ordinal + (uint32_t)i;
        if (exists[i])
            continue;
        if ((in_turn && (share->running < share->active || share->terminating > 0)) ||
            !can_make(maker))
            return;
        if (!(maker->names_may_be_taken || share->binding->has_kin) || !is_taken(maker, ordinal))
            make_numbered(maker, ordinal, NULL);
        else if (in_turn)
            return;
    }
}

static void grow_daemon_set(Maker *maker)
{
    Share *share = maker->share;
    if (share->running < share->active)
        FOR_EACH_POD (pod, share)
            if (!pod->bound && daemon_is_astray(maker->engine, pod))
                pod_terminate(maker->engine, pod);
    if (is_rolling(share, UPDATE_ROLLING)) {
        int32_t pods = share->active + share->terminating;
        IntOrPercent most = binding_workload(share->binding)->max_unavailable;
        retire(maker->engine, share, pods - greater(1, int_or_percent_of(most, pods, true)));
    }
    if (share->succeeded > 0 || !can_make(maker))
        return;
    Node *const *nodes = cluster_nodes(share->cluster);
    g_autofree bool *served = g_new0(bool, share->cluster->node_count);
    FOR_EACH_POD (pod, share)
        if (pod->node)
            served[pod->node->index] = true;
    for (size_t i = 0; i < share->cluster->node_count; i++)
        if (!served[i] && daemon_belongs_on(maker->shape, nodes[i], EFFECTS_HARD) &&
            can_make(maker))
            make_next(maker, nodes[i]);
}

void owner_grow(Engine *engine, Share *share, int32_t desired)
{
    Maker maker = {.engine = engine, .share = share};
    switch (share->binding->workload ? share->binding->workload->kind : KIND_DEPLOYMENT) {
    case KIND_POD:
        if (!share->pods.first && share->wanted > 0 && can_make(&maker))
            make_numbered(&maker, 0, NULL);
        break;
    case KIND_STATEFUL_SET:
        grow_stateful_set(&maker, desired);
        break;
    case KIND_DAEMON_SET:
        grow_daemon_set(&maker);
        break;
    default:
        grow_replicas(&maker, desired);
    }
}
