#include "state/bindings.h"

#include "state/lookup.h"
#include "state/roster.h"
#include "state/unsaved.h"

void binding_register(Engine *engine, Binding *binding)
{
    links_append(&engine->bindings, &binding->link);
    void *workload_name = (void *)binding_workload_name(binding);
    binding->kin = g_hash_table_lookup(engine->bindings_by_workload_name, workload_name);
    if (binding->kin)
        binding->has_kin = binding->kin->has_kin = true;
    g_hash_table_insert(engine->bindings_by_workload_name, workload_name, binding);
    if (composition_of(binding->spec.workload)) {
        binding->spec.roster = roster_new(binding);
        links_insert_after(&engine->intake.pod_groups, NULL, &binding->spec.roster->link);
    }
    if (binding_is_deleted(binding))
        return;
    binding->namesake = g_hash_table_lookup(engine->bindings_by_name, binding->name);
    g_hash_table_insert(engine->bindings_by_name, (void *)binding->name, binding);
}

/* Takes the binding out of a chain of the table; `next` is the offset of the link to follow. */
static void unchain(GHashTable *table, Sym key, Binding *binding, size_t next)
{
    Binding *first = g_hash_table_lookup(table, key), **from = &first;
    while (*from != binding)
        from = &G_STRUCT_MEMBER(Binding *, *from, next);
    *from = G_STRUCT_MEMBER(Binding *, binding, next);
    if (first)
        g_hash_table_insert(table, (void *)key, first);
    else
        g_hash_table_remove(table, key);
}

void binding_release_name(Engine *engine, Binding *binding)
{
    unchain(engine->bindings_by_name, binding->name, binding, offsetof(Binding, namesake));
}

Binding *binding_new(Engine *engine, const Object *object, Cluster *home, uint64_t order)
{
    Time arrival = arrival_of(engine, object);
    bool is_workload = kind_is_workload(object->kind);
    Binding *binding = slab_take(&engine->binding_slab, sizeof *binding);
    *binding = (Binding){.name = lookup_own_binding_name(engine, object),
                         .sets = &binding->first_set,
                         .set_count = 1,
                         .spec = {.workload = is_workload ? object : NULL,
                                  .resource_binding = is_workload ? NULL : object,
                                  .home = home,
                                  .arrived_at = arrival,
                                  .turn = {.time = arrival, .order = order}},
                         .life.finished_at = NO_TIME,
                         .admission.retry_at = NO_TIME,
                         .schedule = {.due = DUE_CHANGED, .placed_at = NO_TIME},
                         .status = {.state = BINDING_PENDING,
                                    .first_started_at = NO_TIME,
                                    .started_at = NO_TIME,
                                    .ran_since = NO_TIME},
                         .timer = {.time = NEVER, .order = ++engine->births}};
    binding_register(engine, binding);
    binding_enqueue(engine, binding, 0);
    return binding;
}

static void widen(Work *work, uint32_t set_count)
{
    work->sets = g_new0(WorkSet, set_count);
    work->sets[0] = work->first_set;
    work->set_count = set_count;
}

Sym binding_pod_stem(Pool *pool, const Binding *binding, unsigned set)
{
    Sym name = binding_workload_name(binding), set_name = binding_infix_of_set(binding, set);
    return set_name ? pool_sym_printf(pool, "%s-%s", name, set_name) : name;
}

static void count_stems(Engine *engine, const Binding *binding)
{
    if (!engine->set_stems)
        engine->set_stems = g_hash_table_new(NULL, NULL);
    for (unsigned set = 0; set < workload_set_count(binding_workload(binding)); set++) {
        void *stem = (void *)binding_pod_stem(engine->pool, binding, set);
        int count = GPOINTER_TO_INT(g_hash_table_lookup(engine->set_stems, stem));
        g_hash_table_insert(engine->set_stems, stem, GINT_TO_POINTER(count + 1));
    }
}

void binding_fit_sets(Engine *engine, Binding *binding)
{
    const WorkloadSpec *workload = binding_workload(binding);
    uint32_t count = workload ? workload_set_count(workload) : 1;
    binding->is_indivisible = workload && workload_is_indivisible(workload);
    if (count > 1)
        count_stems(engine, binding);
    if (count == binding->set_count)
        return;
    g_assert(binding->set_count == 1);
    binding->sets = g_new0(BindingSet, count);
    binding->sets[0] = binding->first_set;
    binding->set_count = count;
    FOR_EACH_WORK (work, binding)
        widen(work, count);
}

Work *binding_ensure_work(Engine *engine, Binding *binding, Cluster *cluster)
{
    Work **place = binding_open_work(binding, cluster);
    if (*place)
        return *place;
    Work *work = slab_take(&engine->work_slab, sizeof *work);
    *work =
        (Work){.binding = binding, .cluster = cluster, .sets = &work->first_set, .set_count = 1};
    if (binding->set_count > 1)
        widen(work, binding->set_count);
    if (binding->busy)
        busy_works_add(binding->busy, work);
    return *place = work;
}

static void free_indexes(JobIndexes *indexes)
{
    g_tree_unref(indexes->waiting);
    g_tree_unref(indexes->retries);
    g_hash_table_unref(indexes->running);
    g_tree_unref(indexes->failed);
    g_free(indexes);
}

static void free_gang(GangStatus *gang)
{
    g_tree_unref(gang->short_jobs);
    g_tree_unref(gang->jobs);
    g_free(gang);
}

static void free_checkpoints(Checkpoints *checkpoints)
{
    g_hash_table_unref(checkpoints->running);
    g_tree_unref(checkpoints->left);
    g_free(checkpoints);
}

static void free_work(Engine *engine, Work *work)
{
    FOR_EACH_POD (pod, work)
        slab_give(&engine->fleet.pod_slab, pod);
    work_drop_indexes(work);
    g_clear_pointer(&work->status.replica_sets, g_array_unref);
    g_clear_pointer(&work->status.broken_groups, g_array_unref);
    g_clear_pointer(&work->status.indexes, free_indexes);
    g_clear_pointer(&work->status.gang, free_gang);
    g_clear_pointer(&work->checkpoints, free_checkpoints);
    g_clear_pointer(&work->status.back_off, g_free);
    g_clear_pointer(&work->clock, g_free);
    if (work->set_count > 1)
        g_free(work->sets);
    slab_give(&engine->work_slab, work);
}

void reservation_free(Reservation *reservation)
{
    if (!reservation)
        return;
    g_array_unref(reservation->assignments);
    g_ptr_array_unref(reservation->room);
    g_ptr_array_unref(reservation->victims);
    g_ptr_array_unref(reservation->awaited);
    g_free(reservation);
}

void binding_free(Engine *engine, Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        free_work(engine, work);
    FOR_EACH_SET (set, binding)
        g_free(binding->sets[set].shapes.others);
    if (binding->set_count > 1)
        g_free(binding->sets);
    reservation_free(binding->admission.reservation);
    if (binding->schedule.eviction_tasks)
        g_array_unref(binding->schedule.eviction_tasks);
    if (binding->spec.adopted)
        g_ptr_array_unref(binding->spec.adopted);
    roster_free(binding->spec.roster);
    admission_free(&binding->admission);
    g_clear_pointer(&binding->busy, busy_works_free);
    g_free(binding->works);
    slab_give(&engine->binding_slab, binding);
}

void binding_remove(Engine *engine, Binding *binding)
{
    unchain(engine->bindings_by_workload_name, binding_workload_name(binding), binding,
            offsetof(Binding, kin));
    links_remove(&engine->bindings, &binding->link);
    if (binding->spec.roster)
        links_remove(&engine->intake.pod_groups, &binding->spec.roster->link);
    unsaved_binding_freed(engine, binding);
    binding_free(engine, binding);
}

Syms gates_in_both(Pool *pool, Syms a, Syms b)
{
    Syms both = a;
    FOR_EACH (gate, a)
        if (!syms_contain(b, *gate))
            both = syms_without(pool, both, *gate);
    return both;
}

static int by_turn(const void *left, const void *right)
{
    return bindings_by_turn(*(Binding *const *)left, *(Binding *const *)right);
}

void bindings_sort_by_turn(GPtrArray *bindings)
{
    g_ptr_array_sort(bindings, by_turn);
}
