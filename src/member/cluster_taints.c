#include "member/cluster_taints.h"

#include "manifest/decoder.h"
#include "member/busy_works.h"
#include "model/cluster_taint_policy.h"

#include <string.h>

/* Karmada's --cluster-failure-threshold and --cluster-success-threshold, and its
 * --cluster-monitor-grace-period for the agent of a member in Pull mode. */
#define HEALTH_THRESHOLD (30 * SECOND)
#define AGENT_GRACE_PERIOD (40 * SECOND)

/* From when its Ready condition tells of its last failure or recovery. */
static Time noticed_at(const Member *member)
{
    const Cluster *cluster = member->cluster;
    if (cluster->down == member->seemed_down)
        return member->health_since;
    return member->health_since +
           (cluster->down && cluster->spec->pulls ? AGENT_GRACE_PERIOD : HEALTH_THRESHOLD);
}

static bool seems_down(const Engine *engine, const Member *member)
{
    return noticed_at(member) <= engine->now ? member->cluster->down : member->seemed_down;
}

void cluster_taints_expect_health(const Engine *engine, Member *member)
{
    member->seemed_down = seems_down(engine, member);
    member->health_since = engine->now;
}

/* The policies edit spec.taints, so whoever writes that list anew undoes what they did. */
void cluster_taints_expect_object(Member *member, const Object *next)
{
    const Object *old = member->cluster->object;
    if (old == next || member->added_taints.count + member->removed_taints.count == 0)
        return;
    g_autoptr(Arena) arena = arena_new();
    const Value *before = old ? value_at(object_source(arena, old), "spec.taints") : NULL;
    const Value *after = next ? value_at(object_source(arena, next), "spec.taints") : NULL;
    if (before && after ? !value_equal(before, after) : before != after)
        member->added_taints = member->removed_taints = (Taints){0};
}

/* As Karmada compares them: by key and effect. */
static bool has_namesake(Taints taints, const Taint *taint)
{
    FOR_EACH (each, taints)
        if (each->key == taint->key && each->effect == taint->effect)
            return true;
    return false;
}

static Taints taints_minus(Pool *pool, Taints taints, Taints others)
{
    if (others.count == 0)
        return taints;
    Taint *kept = g_new(Taint, taints.count);
    size_t count = 0;
    FOR_EACH (taint, taints)
        if (!has_namesake(others, taint))
            kept[count++] = *taint;
    Taints shared = LIST_SHARE(pool, kept, count);
    g_free(kept);
    return shared;
}

static Taints taints_plus(Pool *pool, Taints taints, Taints others)
{
    FOR_EACH (taint, others)
        if (!has_namesake(taints, taint))
            taints = taints_with(pool, taints, *taint);
    return taints;
}

static Taints edited_taints(Pool *pool, const Member *member)
{
    Taints kept = taints_minus(pool, member->cluster->spec->taints, member->removed_taints);
    return taints_plus(pool, kept, member->added_taints);
}

static Time failover_time(const Engine *engine, const Member *member)
{
    Time after = engine->scenario->failover_after;
    bool is_timed = member->cluster->down && after != NO_TIME && after != NEVER;
    return is_timed ? member->health_since + after : NEVER;
}

static void list_if_tainted(Engine *engine, Member *member)
{
    if (member->as_tainted.previous)
        links_remove(&engine->fleet.tainted, &member->as_tainted);
    if (member->cluster->taints.count > 0 && !member->cluster->gone)
        links_append(&engine->fleet.tainted, &member->as_tainted);
}

/* Every change of a member comes here. */
void cluster_taints_derive(Engine *engine, Member *member, Time since)
{
    Cluster *cluster = member->cluster;
    cluster->taints = edited_taints(engine->pool, member);
    Taint not_ready = {SYM_CLUSTER_NOT_READY, SYM_EMPTY, EFFECT_NO_SCHEDULE};
    if (cluster->down)
        cluster->taints = taints_with(engine->pool, cluster->taints, not_ready);
    Time failover = failover_time(engine, member);
    not_ready.effect = EFFECT_NO_EXECUTE;
    if (failover <= engine->now)
        cluster->taints = taints_with(engine->pool, cluster->taints, not_ready);

    Time next = fleet_follows_taint_policies(engine) ? noticed_at(member) : failover;
    timer_set(engine, TIMERS_OF_FAILOVER, &member->failover, next > engine->now ? next : NEVER);
    member->taint_times =
        taint_times_follow(engine->pool, member->taint_times, cluster->taints, since);
    engine->fleet.has_no_execute |= member->taint_times.count > 0 && fleet_fails_over(engine);
    list_if_tainted(engine, member);
    member_note_change(engine, member);
}

/* NULL if it has no such condition. */
static const char *status_of(const Engine *engine, const Member *member, Sym type)
{
    static const char *const names[] = {"True", "False", "Unknown"};
    const ClusterSpec *spec = member->cluster->spec;
    if (strcmp(type, "Ready") != 0)
        return labels_get(spec->conditions, type);
    if (seems_down(engine, member))
        return names[spec->pulls ? READY_UNKNOWN : READY_FALSE];
    return names[spec->readiness];
}

/* Follows conditionMatches: a condition that the member lacks fails NotIn too. */
static bool conditions_match(const Engine *engine, const Member *member, MatchConditions wanted)
{
    FOR_EACH (condition, wanted) {
        Sym status = pool_sym(engine->pool, status_of(engine, member, condition->type));
        if (!status || syms_contain(condition->statuses, status) == condition->is_negated)
            return false;
    }
    return wanted.count > 0;
}

/* One without a timestamp is made after those of a dump. */
static int by_creation(const void *left, const void *right)
{
    Time a = (*(const ObjectRef *)left)->created, b = (*(const ObjectRef *)right)->created;
    a = a == NO_TIME ? NEVER : a;
    b = b == NO_TIME ? NEVER : b;
    return (a > b) - (a < b);
}

static Taints after_policies(Engine *engine, const Member *member, Taints taints)
{
    g_autoptr(GPtrArray) policies = g_ptr_array_new();
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_CLUSTER_TAINT_POLICY)
        g_ptr_array_add(policies, (void *)entry->stored.object);
    g_ptr_array_sort(policies, by_creation);
    FOR_EACH_IN (const Object, object, policies) {
        const ClusterTaintPolicy *policy = object->spec;
        if (!cluster_affinity_matches(policy->targets, member->cluster))
            continue;
        if (conditions_match(engine, member, policy->add_on))
            taints = taints_plus(engine->pool, taints, policy->taints);
        if (conditions_match(engine, member, policy->remove_on))
            taints = taints_minus(engine->pool, taints, policy->taints);
    }
    return taints;
}

bool cluster_taints_follow_policies(Engine *engine, Member *member)
{
    if (!fleet_follows_taint_policies(engine))
        return false;
    Pool *pool = engine->pool;
    Taints before = member->cluster->taints, written = member->cluster->spec->taints;
    Taints taints = after_policies(engine, member, edited_taints(pool, member));
    member->added_taints = taints_minus(pool, taints, written);
    member->removed_taints = taints_minus(pool, written, taints);
    cluster_taints_derive(engine, member, engine->now);
    return member->cluster->taints.at != before.at;
}
