#include "scheduler/node/cache.h"

#include "util/random.h"

#include <string.h>

/* The bound for shape caches, and again for views. */
enum { LEAST_BYTES = 256 << 10, BYTES_PER_NODE = 512 };

static guint hash_view(const void *view)
{
    return (guint)hash_quickly(0, view, sizeof(NodeRules));
}

static gboolean same_view(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(NodeRules)) == 0;
}

static guint hash_shape_cache(const void *shape_cache)
{
    return (guint)hash_quickly(0, shape_cache, sizeof(ShapeKey));
}

static gboolean same_shape_cache(const void *left, const void *right)
{
    const ShapeKey *a = left, *b = right;
    return a->shape == b->shape && a->view == b->view && a->request == b->request &&
           a->scored == b->scored && a->stages == b->stages;
}

void node_cache_init(NodeCache *cache, Cluster *cluster, const Registry *registry, bool reference)
{
    *cache = (NodeCache){
        .cluster = cluster,
        .registry = registry,
        .reference = reference,
        .residents = reference ? NULL : resident_index_new(cluster->table),
        .config_arena = arena_new(),
        .view_arena = arena_new(),
        .views = g_hash_table_new(hash_view, same_view),
        .shape_caches = g_hash_table_new(hash_shape_cache, same_shape_cache),
    };
}

static void free_shape_cache(ShapeCache *shape_cache)
{
    if (!shape_cache)
        return;
    ranking_clear(&shape_cache->ranking);
    arena_free(shape_cache->arena);
    g_free(shape_cache);
}

/* Its memory is kept for the next shape cache, while it is still in the processor's caches. */
static void drop_shape_cache(NodeCache *cache, ShapeCache *shape_cache)
{
    g_hash_table_remove(cache->shape_caches, shape_cache);
    links_remove(&cache->by_use, &shape_cache->by_use);
    cache->shape_cache_bytes -= shape_cache->bytes;
    g_free(shape_cache->rooms.entries);
    g_free(shape_cache->offers.entries);
    free_shape_cache(cache->spare);
    cache->spare = shape_cache;
    if (cache->last_shape_cache == shape_cache)
        cache->last_shape_cache = NULL;
}

static void drop_views(NodeCache *cache)
{
    LINKS_FOR_EACH (shape_cache, cache->by_use, ShapeCache, by_use)
        drop_shape_cache(cache, shape_cache);
    g_clear_pointer(&cache->spare, free_shape_cache);
    g_hash_table_remove_all(cache->views);
    arena_reset(cache->view_arena);
}

void node_cache_clear(NodeCache *cache)
{
    drop_views(cache);
    node_facts_free(cache->facts);
    resident_index_free(cache->residents);
    arena_free(cache->config_arena);
    arena_free(cache->view_arena);
    g_hash_table_unref(cache->views);
    g_hash_table_unref(cache->shape_caches);
}

const Framework *node_cache_framework(NodeCache *cache, Sym scheduler_name)
{
    const SchedulerConfig *config = cache->cluster->catalog.config;
    if (cache->config != config) {
        cache->config = config;
        arena_reset(cache->config_arena);
        cache->frameworks = ARENA_NEW(cache->config_arena, Framework, config->profiles.count);
        for (size_t i = 0; i < config->profiles.count; i++)
            cache->frameworks[i] =
                framework_of(cache->registry, &config->profiles.at[i], cache->config_arena);
    }
    const Profile *profile = scheduler_config_profile(config, scheduler_name);
    return profile ? &cache->frameworks[profile - config->profiles.at] : NULL;
}

static size_t memory_bound(const NodeCache *cache)
{
    return LEAST_BYTES + BYTES_PER_NODE * cache->cluster->node_count;
}

static bool some_node_has(NodeFacts *facts, Syms images)
{
    FOR_EACH (image, images)
        if (node_facts_image(facts, *image))
            return true;
    return false;
}

/* Most workloads differ in their images, which then matter to no plugin. */
static View *view_of(NodeCache *cache, const NodeRules *rules)
{
    View wanted = {.rules = *rules};
    if (!some_node_has(cache->facts, rules->images))
        wanted.rules.images = (Syms){0};
    View *view = g_hash_table_lookup(cache->views, &wanted);
    if (!view) {
        view = arena_copy(cache->view_arena, &wanted, sizeof wanted);
        g_hash_table_add(cache->views, view);
    }
    return view;
}

static void measure(NodeCache *cache, ShapeCache *shape_cache)
{
    cache->shape_cache_bytes -= shape_cache->bytes;
    shape_cache->bytes = sizeof *shape_cache + arena_bytes(shape_cache->arena) +
                         score_index_bytes(&shape_cache->ranking.score_index) +
                         shape_cache->rooms.bytes + shape_cache->offers.bytes;
    cache->shape_cache_bytes += shape_cache->bytes;
}

/* Whether starting anew would cost no more than catching up. */
static bool is_spent(const NodeCache *cache, const ShapeCache *shape_cache)
{
    if (!node_table_remembers(cache->cluster->table, shape_cache->cycle_state.seen))
        return true;
    return !shape_cache->key.shape && !shape_cache->rooms.entries && !shape_cache->offers.entries &&
           shape_cache->ranking.partition &&
           ranking_is_stale(&shape_cache->ranking, &shape_cache->cycle_state);
}

/* Returns whether it was there already; now and then, wrongly. */
static bool note_key(RecentKeys *recent, const ShapeKey *key)
{
    enum { BITS = 8 * sizeof recent->bits };
    guint hash = hash_shape_cache(key) % BITS;
    uint64_t bit = UINT64_C(1) << hash % 64;
    if (recent->bits[hash / 64] & bit)
        return true;
    if (recent->count == BITS / 16)
        *recent = (RecentKeys){0};
    recent->count++;
    recent->bits[hash / 64] |= bit;
    return false;
}

/* Most shapes never come back, and would only push the nodes out of the processor's caches. */
static void evict(NodeCache *cache)
{
    ShapeCache *latest = LINK_ITEM(links_last(&cache->by_use), ShapeCache, by_use);
    if (latest && !latest->recurs)
        drop_shape_cache(cache, latest);
    LINKS_FOR_EACH (shape_cache, cache->by_use, ShapeCache, by_use) {
        if (cache->shape_cache_bytes <= memory_bound(cache) &&
            (cache->spare || !is_spent(cache, shape_cache)))
            return;
        drop_shape_cache(cache, shape_cache);
    }
}

static ShapeCache *open_shape_cache(NodeCache *cache, ShapeKey key, const Framework *framework,
                                    PodInfo pod_info)
{
    evict(cache);
    ShapeCache *shape_cache = cache->spare ? g_steal_pointer(&cache->spare) : g_new0(ShapeCache, 1);
    pod_info.arena = shape_cache->arena ? shape_cache->arena : arena_new();
    arena_reset(pod_info.arena);
    ranking_forget(&shape_cache->ranking);
    *shape_cache = (ShapeCache){.key = key,
                                .ranking = shape_cache->ranking,
                                .recurs = note_key(&cache->recent, &key),
                                .arena = pod_info.arena};
    cycle_state_open(&shape_cache->cycle_state, framework, &pod_info, key.stages);
    g_hash_table_add(cache->shape_caches, shape_cache);
    links_append(&cache->by_use, &shape_cache->by_use);
    return shape_cache;
}

static ShapeCache *find_shape_cache(NodeCache *cache, const Shape *shape)
{
    const Framework *framework = node_cache_framework(cache, shape->rules->scheduler_name);
    if (!framework)
        return NULL;
    if (arena_bytes(cache->view_arena) > 2 * memory_bound(cache))
        drop_views(cache);
    PodInfo pod_info = {shape, framework->profile, cache->facts, cache->residents, NULL, NULL};
    StageSet stages = framework_stages(framework, &pod_info);
    ShapeKey key = {framework_uses_tallies(framework, stages) ? shape : NULL,
                    view_of(cache, shape->rules), shape->request.at, shape->scored_incoming.at,
                    stages};
    ShapeCache *shape_cache = g_hash_table_lookup(cache->shape_caches, &key);
    if (shape_cache && node_table_remembers(cache->cluster->table, shape_cache->cycle_state.seen)) {
        shape_cache->recurs |= shape_cache != cache->last_shape_cache;
        links_remove(&cache->by_use, &shape_cache->by_use);
        links_append(&cache->by_use, &shape_cache->by_use);
        return shape_cache;
    }
    if (shape_cache)
        drop_shape_cache(cache, shape_cache);
    return open_shape_cache(cache, key, framework, pod_info);
}

ShapeCache *node_cache_for_shape(NodeCache *cache, const Shape *shape)
{
    const NodeTable *table = cache->cluster->table;
    if (cache->cluster->node_count == 0)
        return NULL;
    if (cache->epoch != table->epoch || cache->reference) {
        drop_views(cache);
        node_facts_free(cache->facts);
        cache->facts = node_facts_new(cache->cluster);
        cache->epoch = table->epoch;
    }
    ShapeCache *shape_cache = cache->last_shape_cache;
    if (!shape_cache || cache->last_shape != shape ||
        !node_table_remembers(table, shape_cache->cycle_state.seen) ||
        cache->last_affinity_residents != table->affinity_residents) {
        if (shape_cache)
            measure(cache, shape_cache);
        shape_cache = cache->last_shape_cache = find_shape_cache(cache, shape);
        cache->last_shape = shape;
        cache->last_affinity_residents = table->affinity_residents;
    }
    if (shape_cache)
        cycle_state_catch_up(&shape_cache->cycle_state);
    return shape_cache;
}

bool node_cache_rank(NodeCache *cache, ShapeCache *shape_cache)
{
    View *view = shape_cache->key.view;
    if (cache->reference)
        return false;
    if (!view->partition)
        view->partition = partition_new(&shape_cache->cycle_state, cache->view_arena);
    return ranking_refresh(&shape_cache->ranking, &shape_cache->cycle_state, view->partition,
                           cache->view_arena);
}

bool node_memo_restart(NodeMemo *memo, const NodeFacts *facts, size_t entry_size, bool outdated)
{
    const NodeTable *table = facts->cluster->table;
    if (memo->entries && !outdated && node_table_remembers(table, memo->seen))
        return false;
    g_free(memo->entries);
    *memo = (NodeMemo){g_malloc0_n(facts->count, entry_size), facts->count * entry_size,
                       table->changes};
    return true;
}
