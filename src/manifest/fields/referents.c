#include "manifest/fields/referents.h"

#include "document/doc.h"
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/definitions.h"
#include "model/kubernetes.h"

void referents_clear(Referents *referents)
{
    g_clear_pointer(&referents->by_key, g_hash_table_unref);
}

Referents *referents_lend(Decoder *decoder, Referents *referents)
{
    Referents *outer = decoder_state(decoder)->referents;
    decoder->state->referents = referents;
    return outer;
}

bool referent_is_out_of_reach(Decoder *decoder, const Value *manifest)
{
    return text_is(manifest, "kind", "Rollout") && !decoder_state(decoder)->referents &&
           !decoder->pinned && text_is(manifest, "spec.workloadRef.kind", "Deployment") &&
           kind_find(text_at(manifest, "apiVersion"), "Rollout");
}

static void index_deployments(Pool *pool, Referents *referents)
{
    referents->by_key = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (object, referents->objects) {
        if (!*object || (*object)->kind != KIND_DEPLOYMENT || object_has_children(*object))
            continue;
        void *key = (void *)definition_key(pool, *object);
        GPtrArray *namesakes = g_hash_table_lookup(referents->by_key, key);
        if (!namesakes)
            g_hash_table_insert(referents->by_key, key, namesakes = g_ptr_array_new());
        g_ptr_array_add(namesakes, (void *)*object);
    }
}

static int nearness(const Object *deployment, Sym cluster)
{
    return deployment->cluster == cluster ? 2 : !deployment->cluster;
}

/* The version that is there first counts, and a manifest comes after the dump that it changes. */
static bool outdoes(const Object *later, const Object *earlier, Sym cluster)
{
    if (nearness(later, cluster) != nearness(earlier, cluster))
        return nearness(later, cluster) > nearness(earlier, cluster);
    if (later->annotations->arrive_at != earlier->annotations->arrive_at)
        return later->annotations->arrive_at < earlier->annotations->arrive_at;
    return later->uid || !earlier->uid;
}

static const Object *find_lent(Pool *pool, Referents *referents, const Object *wanted)
{
    if (!referents->by_key)
        index_deployments(pool, referents);
    const GPtrArray *all = g_hash_table_lookup(referents->by_key, definition_key(pool, wanted));
    const Object *found = NULL;
    for (guint i = 0; all && i < all->len; i++) {
        const Object *next = all->pdata[i];
        bool is_elsewhere = wanted->cluster && nearness(next, wanted->cluster) == 0;
        if (!is_elsewhere && (!found || outdoes(next, found, wanted->cluster)))
            found = next;
    }
    Target target = object_target(wanted, wanted->cluster);
    const Object *other = referents->find_other && (!found || found->annotations->arrive_at > 0)
                              ? referents->find_other(&target, referents->context)
                              : NULL;
    return other ? other : found;
}

const Object *referent_find(Decoder *decoder, const Object *rollout, Sym name)
{
    Pool *pool = decoder->pool;
    Object wanted = {.kind = KIND_DEPLOYMENT,
                     .api_version = pool_sym(pool, "apps/v1"),
                     .kind_name = pool_sym(pool, "Deployment"),
                     .name = name,
                     .ns = rollout->ns,
                     .cluster = rollout->cluster};
    Referents *lent = decoder_state(decoder)->referents;
    const Object *found = lent ? find_lent(pool, lent, &wanted) : NULL;
    return found ? found : definitions_find(decoder, definition_key(pool, &wanted), NULL);
}

bool referents_differ(const Object *a, const Object *b)
{
    return ((const WorkloadSpec *)a->spec)->template != ((const WorkloadSpec *)b->spec)->template;
}
