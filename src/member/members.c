#include "member/members.h"

#include "member/budgets.h"
#include "member/cluster_taints.h"
#include "member/pod_source.h"

#include <string.h>

Member *members_find(const Engine *engine, Sym name)
{
    return g_hash_table_lookup(engine->members_by_name, name);
}

static int32_t allowed_by(const Cluster *cluster, const Object *budget, void *engine)
{
    return budget_allows(engine, cluster, budget);
}

Member *members_ensure(Engine *engine, Sym name)
{
    Member *member = members_find(engine, name);
    if (member)
        return member;
    member = g_new0(Member, 1);
    member->cluster = cluster_new(name, engine->fleet.members->len, engine->seed);
    member->cluster->footprint = &engine->fleet.footprint;
    member->cluster->gone = true;
    member->bare_spec = member->cluster->spec;
    NodeSchedulerOptions options = {
        .registry = engine->options.registry,
        .reference = engine->options.reference,
        .extenders = {engine->options.post, pod_source_with_uids, engine},
        .disruptions_allowed = allowed_by,
        .name_pod = pod_name,
        .context = engine};
    member->scheduler = node_scheduler_new(member->cluster, &options);
    const ClusterCatalog *general = &engine->catalog.general, *own = &member->cluster->catalog;
    selector_index_inherit(own->namespaces, general->namespaces);
    selector_index_inherit(own->services, general->services);
    selector_index_inherit(own->budgets, general->budgets);
    member->planned = g_array_new(FALSE, FALSE, sizeof(PlannedNode));
    member->presumed = g_hash_table_new(NULL, NULL);
    member->pod_messages = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    member->failover.order = member->cluster->id;
    member->zone_review.order = member->cluster->id;
    member->unsaved = true;
    g_ptr_array_add(engine->fleet.members, member);
    g_hash_table_insert(engine->members_by_name, (void *)name, member);
    engine->stale |= STALE_SCHEDULERS;
    return member;
}

void member_free(Member *member)
{
    node_scheduler_free(member->scheduler);
    cluster_free(member->cluster);
    g_array_unref(member->planned);
    g_clear_pointer(&member->zones, g_ptr_array_unref);
    g_clear_pointer(&member->room_indexes, g_ptr_array_unref);
    g_hash_table_unref(member->presumed);
    budgets_forget(member);
    g_hash_table_unref(member->pod_messages);
    g_free(member);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(Cluster *const *)a)->name, (*(Cluster *const *)b)->name);
}

void members_publish(Engine *engine)
{
    g_ptr_array_set_size(engine->fleet.clusters, 0);
    FOR_EACH_MEMBER (member, engine)
        if (!member->cluster->gone)
            g_ptr_array_add(engine->fleet.clusters, member->cluster);
    g_ptr_array_sort(engine->fleet.clusters, by_name);
    cluster_scheduler_set_clusters(engine->propagation.scheduler, engine_clusters(engine));
}

/* Puts it among the clusters, or takes it out if it is gone. */
static void publish(Engine *engine, Cluster *cluster)
{
    GPtrArray *clusters = engine->fleet.clusters;
    guint at = 0;
    for (guint end = clusters->len; at < end;) {
        guint middle = at + (end - at) / 2;
        if (by_name(&clusters->pdata[middle], &cluster) < 0)
            at = middle + 1;
        else
            end = middle;
    }
    bool is_listed = at < clusters->len && clusters->pdata[at] == cluster;
    if (is_listed && cluster->gone)
        g_ptr_array_remove_index(clusters, at);
    else if (!is_listed && !cluster->gone)
        g_ptr_array_insert(clusters, (int)at, cluster);
    cluster_scheduler_set_clusters(engine->propagation.scheduler, engine_clusters(engine));
}

static void announce(Engine *engine, Member *member, bool created)
{
    Cluster *cluster = member->cluster;
    member->unsaved = true;
    member->has_changed = true;
    engine->stale |= STALE_MEMBERS;
    publish(engine, cluster);
    cluster->revision = emit(engine, (Event){.type = EVENT_CLUSTER_CHANGED,
                                             .cluster = cluster,
                                             .created = created,
                                             .deleted = cluster->gone});
}

void member_join(Engine *engine, Member *member)
{
    if (member->cluster->gone)
        member_changed(engine, member, NULL);
}

Cluster *members_sole(Engine *engine)
{
    if (engine->fleet.clusters->len == 0 && !engine->fleet.is_declared)
        member_join(engine, members_ensure(engine, SYM_DEFAULT));
    return engine->fleet.clusters->len == 1 ? g_ptr_array_index(engine->fleet.clusters, 0) : NULL;
}

void member_describe(Engine *engine, Member *member, const Object *object)
{
    Cluster *cluster = member->cluster;
    cluster->object = object;
    cluster->spec = object ? object->spec : member->bare_spec;
    cluster->labels = object ? object->labels : (Labels){0};
    if (engine->loading)
        member->taint_times =
            taint_times_of_dates(engine->pool, cluster->spec->taint_dates, engine->epoch);
    cluster_taints_derive(engine, member, engine->loading ? NO_TIME : engine->now);
}

/* Unless that is what the input has asked for. */
static void warn_of_no_failover(Engine *engine, const Member *member, const char *what)
{
    if (engine->scenario->failover_after == NO_TIME && !engine->fleet.has_taint_policy)
        problems_warn(engine->decoder->problems, "no failover", engine->scenario_object->place,
                      "cluster %s %s, and as in Karmada nothing fails over: to turn that on, add a "
                      "ClusterTaintPolicy or set failoverAfter (--set failoverAfter=5m)",
                      member->cluster->name, what);
}

void member_changed(Engine *engine, Member *member, const Object *object)
{
    bool created = member->cluster->gone;
    size_t evicting_taints = member->taint_times.count;
    member->cluster->gone = false;
    cluster_taints_expect_object(member, object);
    member_describe(engine, member, object);
    cluster_taints_follow_policies(engine, member);
    if (!created && !engine->loading && member->taint_times.count > evicting_taints)
        warn_of_no_failover(engine, member, "has got a NoExecute taint");
    announce(engine, member, created);
}

void members_follow_taint_policies(Engine *engine)
{
    bool did_follow = fleet_follows_taint_policies(engine);
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_CLUSTER_TAINT_POLICY) {
        engine->fleet.has_taint_policy = true;
        if (!fleet_follows_taint_policies(engine))
            warn(engine, "failoverAfter beside a policy", entry->stored.object,
                 "it taints no cluster, as failoverAfter is set (--stock sets it too)");
    }
    FOR_EACH_MEMBER (member, engine) {
        if (member->cluster->gone)
            continue;
        member->unsaved = true;
        /* The first policy also makes the taints that were there evict. */
        if (cluster_taints_follow_policies(engine, member) ||
            (!did_follow && fleet_follows_taint_policies(engine) && member->taint_times.count > 0))
            announce(engine, member, false);
    }
}

void member_set_down(Engine *engine, Member *member, bool down)
{
    cluster_taints_expect_health(engine, member);
    member->cluster->down = down;
    if (down)
        warn_of_no_failover(engine, member, "has failed");
    member_changed(engine, member, member->cluster->object);
}

void member_set_gone(Engine *engine, Member *member)
{
    member->cluster->gone = true;
    member->cluster->down = member->seemed_down = false;
    member->added_taints = member->removed_taints = (Taints){0};
    member_describe(engine, member, NULL);
    announce(engine, member, false);
}

void member_presume(Member *member, const Shape *shape, int64_t replicas)
{
    gsize before = GPOINTER_TO_SIZE(g_hash_table_lookup(member->presumed, shape));
    g_hash_table_insert(member->presumed, (void *)shape, GSIZE_TO_POINTER(before + replicas));
    cluster_presume(member->cluster, shape, replicas);
    member->unsaved = true;
}
