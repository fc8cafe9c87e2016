#include "member/member_catalog.h"

#include "member/budgets.h"
#include "member/drain.h"
#include "member/members.h"

static bool holds_in(const Entry *entry, const Cluster *cluster)
{
    return !entry->cluster || entry->cluster == cluster->name;
}

/* The member's filters may now judge the same pod and node otherwise. */
static void reconsider_pods(Engine *engine, Cluster *cluster)
{
    cluster_forget_verdicts(cluster);
    engine->stale |= STALE_WAITING;
}

static bool has_hard_default_spread(const SchedulerConfig *config)
{
    FOR_EACH (profile, config->profiles)
        FOR_EACH (constraint, profile->default_spread)
            if (constraint->hard)
                return true;
    return false;
}

/* A Service changes scores, which the scheduler follows by itself, and seldom a filter. */
static void follow_service(Engine *engine, const Entry *entry)
{
    if (!engine->catalog.has_hard_default_spread ||
        !g_hash_table_contains(engine->catalog.inhabited, entry->stored.object->ns))
        return;
    FOR_EACH_MEMBER (member, engine) {
        const SchedulerConfig *config = member->cluster->catalog.config;
        if (holds_in(entry, member->cluster) && config && has_hard_default_spread(config))
            reconsider_pods(engine, member->cluster);
    }
}

/* Only a namespaceSelector reads a Namespace, and only for the pods in it. */
static void follow_namespace(Engine *engine, const Entry *entry, const Object *old,
                             const Object *next)
{
    if (!engine->decoder->selects_namespaces ||
        (old && next && old->labels.at == next->labels.at) ||
        !g_hash_table_contains(engine->catalog.inhabited, entry->stored.object->name))
        return;
    FOR_EACH_MEMBER (member, engine)
        if (holds_in(entry, member->cluster))
            reconsider_pods(engine, member->cluster);
}

static void follow_budget(Engine *engine, const Entry *entry, const Object *old)
{
    const Object *budget = entry->stored.object;
    drains_forget(engine);
    if (entry->cluster) {
        Member *member = members_find(engine, entry->cluster);
        const SelectorIndex *general = engine->catalog.general.budgets;
        budgets_forget_one(member, old);
        budgets_forget_one(member, selector_index_named(general, budget->ns, budget->name));
    } else if (old && engine->fleet.counts_for_budgets) {
        FOR_EACH_MEMBER (member, engine)
            budgets_forget_one(member, old);
    }
}

static void replace(SelectorIndex *index, const Entry *entry, const Object *old, const Object *next)
{
    if (old)
        selector_index_remove(index, old);
    if (next)
        selector_index_add(index, next, entry->position);
}

static ClusterCatalog *catalog_of(Engine *engine, const Entry *entry)
{
    return entry->cluster ? &members_find(engine, entry->cluster)->cluster->catalog
                          : &engine->catalog.general;
}

static void count_admission_objects(Cluster *cluster, int change)
{
    cluster->catalog.admission_objects += change;
    cluster->has_own_admission = cluster->catalog.admission_objects > 0;
}

void member_catalogs_follow(Engine *engine, const Entry *entry, const Object *old,
                            const Object *next)
{
    switch (entry->stored.object->kind) {
    case KIND_NAMESPACE:
        replace(catalog_of(engine, entry)->namespaces, entry, old, next);
        follow_namespace(engine, entry, old, next);
        break;
    case KIND_SERVICE:
        replace(catalog_of(engine, entry)->services, entry, old, next);
        follow_service(engine, entry);
        break;
    case KIND_DISRUPTION_BUDGET:
        replace(catalog_of(engine, entry)->budgets, entry, old, next);
        follow_budget(engine, entry, old);
        break;
    case KIND_PRIORITY_CLASS:
    case KIND_RUNTIME_CLASS:
    case KIND_LIMIT_RANGE:
        if (entry->cluster)
            count_admission_objects(members_find(engine, entry->cluster)->cluster, !old - !next);
        break;
    default:
        break;
    }
}

static void collect_settings(const Engine *engine, Kind kind, GPtrArray *settings)
{
    FOR_EACH_ENTRY (entry, &engine->catalog, kind)
        if (entry->stored.object->spec)
            g_ptr_array_add(settings, entry);
}

/* The member's own settings beat the general ones, and the latest beat the earlier. */
static const SchedulerConfig *scheduler_config_of(Engine *engine, const GPtrArray *settings,
                                                  const Cluster *cluster)
{
    const Entry *best = NULL;
    FOR_EACH_IN (const Entry, entry, settings) {
        if (!holds_in(entry, cluster))
            continue;
        if (best && best->cluster == entry->cluster)
            warn(engine, "two scheduler settings", entry->stored.object,
                 "a member has one scheduler: of this and " OBJECT_FORMAT
                 ", only the one given last holds",
                 OBJECT_ARGS(best->stored.object));
        if (!best ||
            (best->cluster == entry->cluster ? entry->stored.revision > best->stored.revision
                                             : entry->cluster != NULL))
            best = entry;
    }
    if (!best && !engine->fleet.default_config)
        engine->fleet.default_config =
            scheduler_config_default(engine->pool, engine->options.registry->plugin_infos);
    return best ? best->stored.object->spec : engine->fleet.default_config;
}

void members_configure_schedulers(Engine *engine)
{
    g_autoptr(GPtrArray) settings = g_ptr_array_new();
    collect_settings(engine, KIND_CONFIG_MAP, settings);
    collect_settings(engine, KIND_SCHEDULER_CONFIG, settings);
    engine->catalog.has_hard_default_spread = false;
    FOR_EACH_MEMBER (member, engine) {
        const SchedulerConfig *config = scheduler_config_of(engine, settings, member->cluster);
        engine->catalog.has_hard_default_spread |= has_hard_default_spread(config);
        if (config == member->cluster->catalog.config)
            continue;
        engine->stale |= member->cluster->catalog.config ? STALE_WAITING : 0;
        cluster_configure(member->cluster, config);
    }
}
