/* quota.c - the life of a job: it is queued, holds quota, claims victims and is removed. */
#include "queue/quota/cache.h"

Quota *quota_new(Pool *pool, bool reference)
{
    Quota *quota = g_new(Quota, 1);
    *quota = (Quota){
        .pool = pool,
        .reference = reference,
        .classes = classes_new(),
        .heads = g_array_new(FALSE, FALSE, sizeof(Head)),
        .offers_taken = g_hash_table_new(NULL, NULL),
        .cycle_arena = arena_new(),
        .offer_arena = arena_new(),
        .scratch = arena_new(),
    };
    objects_init(quota);
    return quota;
}

static void state_new(Quota *quota, QuotaJob *job, Links *list)
{
    job->state = g_new(JobState, 1);
    *job->state = (JobState){.job = job, .list = list};
    links_append(list, &job->state->as_listed);
    links_append(&quota->jobs, &job->state->link);
}

static void state_free(JobState *state)
{
    g_slist_free(state->victims);
    g_slist_free(state->preemptors);
    g_clear_pointer(&state->overlaps, g_array_unref);
    g_free(state->charges);
    g_free(state);
}

void quota_free(Quota *quota)
{
    if (!quota)
        return;
    objects_clear(quota);
    LINKS_FOR_EACH (state, quota->jobs, JobState, link)
        state_free(state);
    g_hash_table_unref(quota->classes);
    g_hash_table_unref(quota->offers_taken);
    g_array_unref(quota->heads);
    heap_clear(&quota->viable_heads);
    arena_free(quota->cycle_arena);
    arena_free(quota->offer_arena);
    arena_free(quota->scratch);
    g_free(quota);
}

void quota_enqueue(Quota *quota, QuotaJob *job)
{
    LocalQueueNode *local = ensure_local_queue(quota, job->ns, job->local_queue);
    state_new(quota, job, &local->pending);
    cluster_queue_push(quota, job, queue_of(local, NULL));
}

static void note_change(Quota *quota, const QuotaJob *holder)
{
    cycle_forget(quota, holder);
    if (holder->state->queue)
        tree_changed(quota, holder->state->queue->tree);
}

void quota_reserve(Quota *quota, QuotaJob *job, Sym cluster_queue, SetFlavors flavors,
                   uint64_t reserved_order)
{
    quota_remove(quota, job);
    QuotaNode *queue = ensure_queue(quota, cluster_queue);
    state_new(quota, job, &queue->reserved);
    job->holds = true;
    job->cluster_queue = cluster_queue;
    job->flavors = flavors;
    job->reserved_order = reserved_order;
    if (queue->tree)
        usage_add_job(job, queue);
    note_change(quota, job);
}

static void end_claim(Quota *quota, QuotaJob *victim, QuotaJob *holder)
{
    usage_unclaim(victim, holder);
    note_change(quota, victim);
    note_change(quota, holder);
}

void quota_claim(Quota *quota, QuotaJob *victim, QuotaJob *holder)
{
    if (g_slist_find(victim->state->preemptors, holder))
        return;
    while (victim->claimed_by && !(holder && victim->evicted))
        end_claim(quota, victim, victim->claimed_by);
    if (!holder)
        return;
    usage_claim(victim, holder);
    note_change(quota, victim);
    note_change(quota, holder);
}

void quota_unclaim(Quota *quota, QuotaJob *holder)
{
    while (holder->state->victims)
        end_claim(quota, holder->state->victims->data, holder);
}

static int by_reservation(const void *left, const void *right)
{
    const QuotaJob *a = *(QuotaJob *const *)left, *b = *(QuotaJob *const *)right;
    return (a->reserved_order > b->reserved_order) - (a->reserved_order < b->reserved_order);
}

GPtrArray *quota_claimed(const QuotaJob *holder)
{
    GPtrArray *victims = g_ptr_array_new();
    for (GSList *each = holder->state->victims; each; each = each->next)
        g_ptr_array_add(victims, each->data);
    g_ptr_array_sort(victims, by_reservation);
    return victims;
}

void quota_mark_evicted(Quota *quota, QuotaJob *job)
{
    usage_mark_evicted(job);
    note_change(quota, job);
}

void quota_remove(Quota *quota, QuotaJob *job)
{
    JobState *state = job->state;
    if (!state)
        return;
    cycle_forget(quota, job);
    if (job->holds) {
        quota_unclaim(quota, job);
        quota_claim(quota, job, NULL);
        if (state->queue) {
            tree_quota_released(quota, state->queue->tree);
            usage_remove_job(job);
        }
    } else {
        cluster_queue_delete(quota, job);
    }
    links_remove(&quota->jobs, &state->link);
    links_remove(state->list, &state->as_listed);
    state_free(state);
    job->state = NULL;
    job->holds = job->evicted = false;
    job->cluster_queue = NULL;
    job->flavors = (SetFlavors){0};
}

StopPolicy quota_stop_policy(Quota *quota, const QuotaJob *job)
{
    const LocalQueue *local = ensure_local_queue(quota, job->ns, job->local_queue)->spec;
    Sym name = job->holds || !local ? job->cluster_queue : local->cluster_queue;
    const QuotaNode *queue = queue_named(quota, name);
    int64_t of_local = local ? local->stop_policy : STOP_NONE;
    int64_t of_queue = queue ? queue->spec->stop_policy : STOP_NONE;
    return (StopPolicy)MAX(of_local, of_queue);
}
