/* cache.c - finds, creates and evicts the caches of shapes. */
#include "scheduler/node/cache.h"

#include "util/random.h"

#include <string.h>

/* The shape caches may use this much memory, and the rules caches twice as much. */
enum { LEAST_BYTES = 256 << 10, BYTES_PER_NODE = 512 };

static guint hash_rules(const void *rules_cache)
{
    return (guint)hash_quickly(0, rules_cache, sizeof(NodeRules));
}

static gboolean same_rules(const void *a, const void *b)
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
    return a->shape == b->shape && a->rules_cache == b->rules_cache && a->request == b->request &&
           a->scored == b->scored && a->stages == b->stages && a->services == b->services;
}

void node_cache_init(NodeCache *cache, Cluster *cluster, const Registry *registry, bool reference)
{
    *cache = (NodeCache){
        .cluster = cluster,
        .registry = registry,
        .reference = reference,
        .existing_pods = reference ? NULL : existing_pod_index_new(cluster->table),
        .config_arena = arena_new(),
        .rules_arena = arena_new(),
        .partition_arena = arena_new(),
        .rules_caches = g_hash_table_new(hash_rules, same_rules),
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

/* The memory is reused for the next shape, while it is still in the processor's caches. */
static void drop_shape_cache(NodeCache *cache, ShapeCache *shape_cache)
{
    g_hash_table_remove(cache->shape_caches, shape_cache);
    links_remove(&cache->by_use, &shape_cache->by_use);
    cache->shape_cache_bytes -= shape_cache->bytes;
    free_shape_cache(cache->spare);
    cache->spare = shape_cache;
    if (cache->last_shape_cache == shape_cache)
        cache->last_shape_cache = NULL;
}

static void drop_all_caches(NodeCache *cache)
{
    LINKS_FOR_EACH (shape_cache, cache->by_use, ShapeCache, by_use)
        drop_shape_cache(cache, shape_cache);
    g_clear_pointer(&cache->spare, free_shape_cache);
    g_hash_table_remove_all(cache->rules_caches);
    arena_reset(cache->rules_arena);
    arena_reset(cache->partition_arena);
}

void node_cache_clear(NodeCache *cache)
{
    drop_all_caches(cache);
    g_clear_pointer(&cache->victim_tables, g_ptr_array_unref);
    node_snapshot_free(cache->snapshot);
    existing_pod_index_free(cache->existing_pods);
    arena_free(cache->config_arena);
    arena_free(cache->rules_arena);
    arena_free(cache->partition_arena);
    g_hash_table_unref(cache->rules_caches);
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

static bool some_node_has(NodeSnapshot *snapshot, Syms images)
{
    FOR_EACH (image, images)
        if (trait_of_image(snapshot->traits, *image))
            return true;
    return false;
}

/* Most workloads differ in their images. Images that no node has matter to no plugin, so they are
 * left out of the key. */
static RulesCache *rules_cache_for(NodeCache *cache, const NodeRules *rules)
{
    RulesCache wanted = {.rules = *rules};
    if (!some_node_has(cache->snapshot, rules->images))
        wanted.rules.images = (Syms){0};
    RulesCache *rules_cache = g_hash_table_lookup(cache->rules_caches, &wanted);
    if (!rules_cache) {
        rules_cache = arena_copy(cache->rules_arena, &wanted, sizeof wanted);
        g_hash_table_add(cache->rules_caches, rules_cache);
    }
    return rules_cache;
}

static void update_size(NodeCache *cache, ShapeCache *shape_cache)
{
    cache->shape_cache_bytes -= shape_cache->bytes;
    shape_cache->bytes = sizeof *shape_cache + arena_bytes(shape_cache->arena) +
                         score_index_bytes(&shape_cache->ranking.score_index);
    cache->shape_cache_bytes += shape_cache->bytes;
}

/* Whether a new cache would cost no more than replaying the journal into this one. */
static bool is_stale(const NodeCache *cache, const ShapeCache *shape_cache)
{
    if (!node_table_remembers(cache->cluster->table, shape_cache->cycle_state.seen))
        return true;
    return !shape_cache->key.shape && !shape_cache->rooms.by_node &&
           shape_cache->ranking.partition &&
           ranking_is_stale(&shape_cache->ranking, &shape_cache->cycle_state);
}

/* Records the key, and returns whether it was seen lately. False positives are harmless. */
static bool record_key(RecentKeys *recent, const ShapeKey *key)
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

/* Most shapes are never seen again. Their caches go at once, because they would push the nodes out
 * of the processor's caches. */
static void evict(NodeCache *cache)
{
    ShapeCache *latest = LINK_ITEM(links_last(&cache->by_use), ShapeCache, by_use);
    if (latest && !latest->recurs)
        drop_shape_cache(cache, latest);
    LINKS_FOR_EACH (shape_cache, cache->by_use, ShapeCache, by_use) {
        if (cache->shape_cache_bytes <= memory_bound(cache) &&
            (cache->spare || !is_stale(cache, shape_cache)))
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
                                .epoch = cache->epoch,
                                .ranking = shape_cache->ranking,
                                .recurs = record_key(&cache->recent, &key),
                                .arena = pod_info.arena};
    cycle_state_open(&shape_cache->cycle_state, framework, &pod_info, key.stages);
    g_hash_table_add(cache->shape_caches, shape_cache);
    links_append(&cache->by_use, &shape_cache->by_use);
    return shape_cache;
}

/* Only counters are worth keeping when nodes change. A cache without them may also have been opened
 * for another shape, whose images a node now has. */
static bool can_catch_up(const NodeCache *cache, ShapeCache *shape_cache)
{
    if (!node_table_remembers(cache->cluster->table, shape_cache->cycle_state.seen))
        return false;
    if (shape_cache->epoch == cache->epoch)
        return true;
    shape_cache->epoch = cache->epoch;
    shape_cache->partition = NULL;
    ranking_forget(&shape_cache->ranking);
    return shape_cache->key.shape && cycle_state_follow_nodes(&shape_cache->cycle_state);
}

static ShapeCache *find_shape_cache(NodeCache *cache, const Shape *shape, bool for_filters)
{
    const Framework *framework = node_cache_framework(cache, shape->rules->scheduler_name);
    if (!framework)
        return NULL;
    if (arena_bytes(cache->rules_arena) + arena_bytes(cache->partition_arena) >
        2 * memory_bound(cache))
        drop_all_caches(cache);
    PodInfo pod_info = {shape, framework->profile, cache->snapshot,
                        .existing_pods = cache->existing_pods};
    StageSet stages = framework_stages(framework, &pod_info);
    StageSet counting = stages & framework->counting;
    if (for_filters && !(counting & FILTER_STAGES))
        stages &= ~counting;
    bool counts = stages & counting;
    const SelectorIndex *services = cache->cluster->catalog.services;
    ShapeKey key = {counts ? shape : NULL,
                    counts ? selector_index_version_for(services, shape->ns, shape->labels) : 0,
                    rules_cache_for(cache, shape->rules),
                    shape->request.at,
                    shape->scored_incoming.at,
                    stages};
    ShapeCache *shape_cache = g_hash_table_lookup(cache->shape_caches, &key);
    if (shape_cache && can_catch_up(cache, shape_cache)) {
        shape_cache->recurs |= shape_cache != cache->last_shape_cache;
        links_remove(&cache->by_use, &shape_cache->by_use);
        links_append(&cache->by_use, &shape_cache->by_use);
        return shape_cache;
    }
    if (shape_cache)
        drop_shape_cache(cache, shape_cache);
    return open_shape_cache(cache, key, framework, pod_info);
}

static void follow_nodes(NodeCache *cache)
{
    NodeSnapshot *snapshot = cache->snapshot;
    bool has_readiness_filter = snapshot && snapshot->any_out_of_service;
    cache->epoch = cache->cluster->table->epoch;
    if (cache->last_shape_cache)
        update_size(cache, g_steal_pointer(&cache->last_shape_cache));
    arena_reset(cache->partition_arena);
    if (!snapshot || cache->reference || !node_snapshot_follow(snapshot)) {
        drop_all_caches(cache);
        g_clear_pointer(&cache->victim_tables, g_ptr_array_unref);
        node_snapshot_free(snapshot);
        cache->snapshot = node_snapshot_new(cache->cluster);
    } else if (snapshot->any_out_of_service != has_readiness_filter) {
        drop_all_caches(cache);
    }
}

static inline ShapeCache *current_cache(NodeCache *cache, const Shape *shape, bool for_filters)
{
    const NodeTable *table = cache->cluster->table;
    if (cache->cluster->node_count == 0)
        return NULL;
    if (cache->epoch != table->epoch || cache->reference)
        follow_nodes(cache);
    cache->snapshot->seen = table->changes;
    ShapeCache *shape_cache = cache->last_shape_cache;
    uint64_t services = selector_index_version(cache->cluster->catalog.services);
    if (!shape_cache || cache->last_shape != shape || cache->last_was_for_filters > for_filters ||
        cache->last_services != services ||
        !node_table_remembers(table, shape_cache->cycle_state.seen) ||
        cache->last_affinity_residents != table->affinity_residents) {
        if (shape_cache)
            update_size(cache, shape_cache);
        shape_cache = cache->last_shape_cache = find_shape_cache(cache, shape, for_filters);
        cache->last_was_for_filters = for_filters;
        cache->last_shape = shape;
        cache->last_services = services;
        cache->last_affinity_residents = table->affinity_residents;
    }
    if (shape_cache)
        cycle_state_catch_up(&shape_cache->cycle_state);
    return shape_cache;
}

ShapeCache *node_cache_for_shape(NodeCache *cache, const Shape *shape)
{
    return current_cache(cache, shape, false);
}

ShapeCache *node_cache_for_filters(NodeCache *cache, const Shape *shape)
{
    return current_cache(cache, shape, true);
}

/* Many rules are of one workload. Their partition goes with its cache, whose memory is reused. */
static Partition *partition_for(NodeCache *cache, ShapeCache *shape_cache)
{
    RulesCache *rules_cache = shape_cache->key.rules_cache;
    if (!rules_cache->was_partitioned) {
        rules_cache->was_partitioned = true;
        return partition_new(&shape_cache->cycle_state, shape_cache->arena);
    }
    if (rules_cache->epoch != cache->epoch) {
        rules_cache->epoch = cache->epoch;
        rules_cache->partition = partition_new(&shape_cache->cycle_state, cache->partition_arena);
    }
    return rules_cache->partition;
}

Partition *node_cache_partition(NodeCache *cache, ShapeCache *shape_cache)
{
    if (!shape_cache->partition && !cache->reference)
        shape_cache->partition = partition_for(cache, shape_cache);
    return shape_cache->partition;
}

bool node_cache_rank(NodeCache *cache, ShapeCache *shape_cache)
{
    Partition *partition = node_cache_partition(cache, shape_cache);
    return partition &&
           ranking_refresh(&shape_cache->ranking, &shape_cache->cycle_state, partition);
}
