#include "member/busy_works.h"

#include "state/workload_ops.h"

#include <string.h>

void member_note_change(Engine *engine, Member *member)
{
    if (member->last_change > 0)
        links_remove(&engine->fleet.members_by_change, &member->by_change);
    links_insert_after(&engine->fleet.members_by_change, NULL, &member->by_change);
    member->last_change = ++engine->fleet.member_changes;
}

Member *member_changed_before(const Engine *engine, const Member *later, uint64_t seen)
{
    const Link *next = later ? later->by_change.next : engine->fleet.members_by_change.first;
    Member *member = LINK_ITEM(next, Member, by_change);
    return member && member->last_change > seen ? member : NULL;
}

static DispatchFacts facts_of(const Binding *binding)
{
    const BindingSpec *spec = &binding->spec;
    return (DispatchFacts){.workload = spec->workload,
                           .resource_binding = spec->resource_binding,
                           .policy = spec->policy,
                           .placement = spec->placement,
                           .overrides = spec->overrides.at,
                           .gates = spec->gates.at,
                           .shapes_version =
                               spec->ops->per_node ? binding->sets[0].shapes.version : 0,
                           .life = (int16_t)binding->life.phase,
                           .schedule = (int16_t)binding->schedule.phase,
                           .is_frozen = binding_is_frozen(binding),
                           .awaits_manifest = spec->awaits_manifest,
                           .has_successes = binding->progress.succeeded > 0,
                           .is_announced = binding->status.announced};
}

void busy_works_begin(Engine *engine, Binding *binding)
{
    BusyWorks *busy = binding->busy = g_new(BusyWorks, 1);
    *busy = (BusyWorks){.works = g_ptr_array_sized_new(binding->work_count),
                        .facts = facts_of(binding),
                        .members_seen = engine->fleet.member_changes};
    FOR_EACH_WORK (work, binding)
        g_ptr_array_add(busy->works, work);
}

void busy_works_wake_all(const Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        work_wake(work);
}

void busy_works_end(Binding *binding)
{
    busy_works_wake_all(binding);
    g_clear_pointer(&binding->busy, busy_works_free);
}

static int by_cluster(const void *left, const void *right)
{
    return (*(Work *const *)left)->cluster->id < (*(Work *const *)right)->cluster->id ? -1 : 1;
}

/* So that a work that wakes during a loop over the others does not move them. */
static void keep_room_for_all(BusyWorks *busy, uint32_t work_count)
{
    if (busy->capacity >= work_count)
        return;
    int busy_count = (int)busy->works->len;
    busy->capacity = 2 * work_count;
    g_ptr_array_set_size(busy->works, (int)busy->capacity);
    g_ptr_array_set_size(busy->works, busy_count);
}

Works busy_works_update(const Engine *engine, const Binding *binding)
{
    BusyWorks *busy = binding->busy;
    keep_room_for_all(busy, binding->work_count);
    DispatchFacts facts = facts_of(binding);
    if (memcmp(&facts, &busy->facts, sizeof facts) != 0)
        busy_works_wake_all(binding);
    busy->facts = facts;
    for (const Member *member = NULL;
         (member = member_changed_before(engine, member, busy->members_seen));) {
        Work *work = binding_work(binding, member->cluster);
        if (work)
            work_wake(work);
    }
    busy->members_seen = engine->fleet.member_changes;
    if (busy->is_disordered)
        g_ptr_array_sort(busy->works, by_cluster);
    busy->is_disordered = false;
    return works_in(busy->works);
}

static void count_resting(const Work *work, int change)
{
    BusyWorks *busy = work->binding->busy;
    busy->not_running += work->rest.is_running ? 0 : change;
    busy->not_ready += work->rest.is_ready ? 0 : change;
    busy->short_of_pods += work->rest.is_short ? change : 0;
    busy->active += work->rest.active * change;
}

void work_put_to_rest(Work *work, WorkRest rest)
{
    work->rest = rest;
    count_resting(work, 1);
}

void work_end_rest(Work *work)
{
    if (work->rest.phase == REST_TAKEN) {
        count_resting(work, -1);
        busy_works_add(work->binding->busy, work);
    }
    work->rest.phase = REST_NONE;
}

void busy_works_sweep(Binding *binding)
{
    GPtrArray *works = binding->busy->works;
    int kept = 0;
    FOR_EACH_IN (Work, work, works)
        if (work->rest.phase != REST_TAKEN)
            works->pdata[kept++] = work;
    g_ptr_array_set_size(works, kept);
}
