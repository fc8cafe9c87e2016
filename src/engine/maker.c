#include "engine/maker.h"

#include "engine/admission.h"
#include "engine/bindings.h"
#include "engine/launch.h"
#include "engine/pods.h"
#include "engine/templates.h"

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
        maker->is_outdated = templates_is_outdated(engine, maker->share, earlier);
    } else if (!admission_is_outgrown(engine, binding)) {
        maker->shape = share_next_shape(engine, maker->share);
    } else if (!binding->due) {
        binding_make_due(engine, binding);
    }
}

G_GNUC_NO_INLINE static bool prepare(Maker *maker)
{
    Engine *engine = maker->engine;
    Binding *binding = maker->share->binding;
    if (binding->workload && binding->workload->deleting && binding->workload->uid) {
        binding->note = "it was being deleted when it was loaded, and makes no pod";
        return false;
    }
    if (!maker->shape)
        choose_shape(maker);
    if (!maker->shape)
        return false;
    if (!binding_is_kind(binding, KIND_POD)) {
        Sym name = binding_workload_name(binding);
        maker->names_may_be_taken = g_hash_table_size(engine->numbered_pods) > 0 &&
                                    g_hash_table_contains(engine->numbered_pods, name);
        if (binding->has_kin)
            skip_ordinals_of_kin(engine, maker->share);
    }
    maker->suits_plain_members = !binding->has_kin && !binding->earlier_templates &&
                                 shapes_are_plain_in(engine, maker->share->cluster) &&
                                 !engine->options.reference;
    return maker->is_prepared = true;
}

G_GNUC_NO_INLINE static void note_the_limit(Engine *engine, Binding *binding)
{
    binding->note = "over the limit of 20 million live pods";
    warn(engine, binding->note, binding->workload ? binding->workload : binding->record, "%s",
         binding->note);
}

bool maker_is_ready(Maker *maker)
{
    if (share_backs_off(maker->share, maker->engine->now) && !maker->ignores_back_off)
        return false;
    if (live_pods(maker->engine) >= MOST_PODS) {
        note_the_limit(maker->engine, maker->share->binding);
        return false;
    }
    return maker->is_prepared || prepare(maker);
}

G_GNUC_NO_INLINE static bool is_taken(const Maker *maker, uint32_t ordinal)
{
    Pod pod = {.shape = maker->shape, .share = maker->share, .ordinal = ordinal};
    return engine_find_pod(maker->engine, pod_name(&pod).text, maker->share->cluster->name, NULL);
}

bool maker_name_is_taken(const Maker *maker, uint32_t ordinal)
{
    return (maker->names_may_be_taken || maker->share->binding->has_kin) &&
           is_taken(maker, ordinal);
}

void maker_make(Maker *maker, uint32_t ordinal, Node *tied_to)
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

void maker_make_next(Maker *maker, Node *tied_to)
{
    Share *share = maker->share;
    while (maker->names_may_be_taken && is_taken(maker, share->next_ordinal))
        share->next_ordinal++;
    maker_make(maker, share->next_ordinal++, tied_to);
}
