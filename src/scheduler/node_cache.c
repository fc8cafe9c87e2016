#include "scheduler/node_cache.h"

#include "util/random.h"

#include <string.h>

/* The bound for runs, and again for views. */
enum { LEAST_BYTES = 256 << 10, BYTES_PER_NODE = 512 };

static guint hash_view(const void *view)
{
    return (guint)hash_quickly(0, view, sizeof(NodeRules));
}

static gboolean same_view(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(NodeRules)) == 0;
}

static guint hash_run(const void *run)
{
    return (guint)hash_quickly(0, run, sizeof(RunKey));
}

static gboolean same_run(const void *left, const void *right)
{
    const RunKey *a = left, *b = right;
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
        .runs = g_hash_table_new(hash_run, same_run),
    };
}

static void free_run(Run *run)
{
    if (!run)
        return;
    ranking_clear(&run->ranking);
    arena_free(run->arena);
    g_free(run);
}

/* Its memory is kept for the next run, while it is still in the processor's caches. */
static void drop_run(NodeCache *cache, Run *run)
{
    g_hash_table_remove(cache->runs, run);
    links_remove(&cache->by_use, &run->by_use);
    cache->run_bytes -= run->bytes;
    g_free(run->rooms.entries);
    g_free(run->offers.entries);
    free_run(cache->spare);
    cache->spare = run;
    if (cache->last_run == run)
        cache->last_run = NULL;
}

static void drop_views(NodeCache *cache)
{
    LINKS_FOR_EACH (run, cache->by_use, Run, by_use)
        drop_run(cache, run);
    g_clear_pointer(&cache->spare, free_run);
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
    g_hash_table_unref(cache->runs);
}

const Lineup *node_cache_lineup(NodeCache *cache, Sym scheduler_name)
{
    const SchedulerConfig *config = cache->cluster->catalog.config;
    if (cache->config != config) {
        cache->config = config;
        arena_reset(cache->config_arena);
        cache->lineups = ARENA_NEW(cache->config_arena, Lineup, config->profiles.count);
        for (size_t i = 0; i < config->profiles.count; i++)
            cache->lineups[i] =
                lineup_of(cache->registry, &config->profiles.at[i], cache->config_arena);
    }
    const Profile *profile = scheduler_config_profile(config, scheduler_name);
    return profile ? &cache->lineups[profile - config->profiles.at] : NULL;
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

static void measure(NodeCache *cache, Run *run)
{
    cache->run_bytes -= run->bytes;
    run->bytes = sizeof *run + arena_bytes(run->arena) + standings_bytes(&run->ranking.standings) +
                 run->rooms.bytes + run->offers.bytes;
    cache->run_bytes += run->bytes;
}

/* Whether starting anew would cost no more than catching up. */
static bool is_spent(const NodeCache *cache, const Run *run)
{
    if (!node_table_remembers(cache->cluster->table, run->panel.seen))
        return true;
    return !run->key.shape && !run->rooms.entries && !run->offers.entries &&
           run->ranking.partition && ranking_is_stale(&run->ranking, &run->panel);
}

/* Returns whether it was there already; now and then, wrongly. */
static bool note_key(RecentKeys *recent, const RunKey *key)
{
    enum { BITS = 8 * sizeof recent->bits };
    guint hash = hash_run(key) % BITS;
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
    Run *latest = LINK_ITEM(links_last(&cache->by_use), Run, by_use);
    if (latest && !latest->recurs)
        drop_run(cache, latest);
    LINKS_FOR_EACH (run, cache->by_use, Run, by_use) {
        if (cache->run_bytes <= memory_bound(cache) && (cache->spare || !is_spent(cache, run)))
            return;
        drop_run(cache, run);
    }
}

static Run *open_run(NodeCache *cache, RunKey key, const Lineup *lineup, Subject subject)
{
    evict(cache);
    Run *run = cache->spare ? g_steal_pointer(&cache->spare) : g_new0(Run, 1);
    subject.arena = run->arena ? run->arena : arena_new();
    arena_reset(subject.arena);
    ranking_forget(&run->ranking);
    *run = (Run){.key = key,
                 .ranking = run->ranking,
                 .recurs = note_key(&cache->recent, &key),
                 .arena = subject.arena};
    panel_open(&run->panel, lineup, &subject, key.stages);
    g_hash_table_add(cache->runs, run);
    links_append(&cache->by_use, &run->by_use);
    return run;
}

static Run *find_run(NodeCache *cache, const Shape *shape)
{
    const Lineup *lineup = node_cache_lineup(cache, shape->rules->scheduler_name);
    if (!lineup)
        return NULL;
    if (arena_bytes(cache->view_arena) > 2 * memory_bound(cache))
        drop_views(cache);
    Subject subject = {shape, lineup->profile, cache->facts, cache->residents, NULL, NULL};
    StageSet stages = lineup_stages(lineup, &subject);
    RunKey key = {lineup_uses_tallies(lineup, stages) ? shape : NULL, view_of(cache, shape->rules),
                  shape->request.at, shape->scored_incoming.at, stages};
    Run *run = g_hash_table_lookup(cache->runs, &key);
    if (run && node_table_remembers(cache->cluster->table, run->panel.seen)) {
        run->recurs |= run != cache->last_run;
        links_remove(&cache->by_use, &run->by_use);
        links_append(&cache->by_use, &run->by_use);
        return run;
    }
    if (run)
        drop_run(cache, run);
    return open_run(cache, key, lineup, subject);
}

Run *node_cache_run(NodeCache *cache, const Shape *shape)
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
    Run *run = cache->last_run;
    if (!run || cache->last_shape != shape || !node_table_remembers(table, run->panel.seen) ||
        cache->last_affinity_residents != table->affinity_residents) {
        if (run)
            measure(cache, run);
        run = cache->last_run = find_run(cache, shape);
        cache->last_shape = shape;
        cache->last_affinity_residents = table->affinity_residents;
    }
    if (run)
        panel_catch_up(&run->panel);
    return run;
}

bool node_cache_rank(NodeCache *cache, Run *run)
{
    View *view = run->key.view;
    if (cache->reference)
        return false;
    if (!view->partition)
        view->partition = partition_new(&run->panel, cache->view_arena);
    return ranking_refresh(&run->ranking, &run->panel, view->partition, cache->view_arena);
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
